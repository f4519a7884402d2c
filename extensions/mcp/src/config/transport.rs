//! How a server is reached. These types have no `Debug`, since they hold secrets.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

#[derive(Clone)]
pub(super) enum Transport {
    Stdio(Program),
    Http {
        url: String,
        headers: Vec<(String, String)>,
    },
}

#[derive(Clone)]
pub(super) struct Program {
    pub(super) path: PathBuf,
    pub(super) arguments: Vec<String>,
    pub(super) environment: BTreeMap<String, String>,
    pub(super) folder: PathBuf,
}

impl Program {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command
            .args(&self.arguments)
            .envs(&self.environment)
            .current_dir(&self.folder);
        command
    }
}
