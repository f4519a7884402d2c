//! Configuration files, as people write them.
#![cfg(feature = "client")]

mod files;
mod servers;

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use tempfile::TempDir;
use tool_mcp::{Config, ConfigError};

/// A folder to keep files in.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    fn read(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Config, ConfigError> {
        self.write(name, bytes);
        Config::read(self.0.path().join(name))
    }

    /// A file whose one server has these members.
    fn one(&self, members: &str) -> Config {
        let text = format!(r#"{{"servers": {{"one": {{{members}}}}}}}"#);
        self.read(".vscode/mcp.json", text).unwrap()
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

#[track_caller]
fn command(config: &Config) -> Command {
    config.servers()[0]
        .command()
        .unwrap_or_else(|| panic!("{config:?}"))
}

/// The first server's variables, program and arguments, as a shell would have them.
#[track_caller]
fn words(config: &Config) -> Vec<String> {
    let (command, text) = (command(config), |word: &OsStr| {
        word.to_str().unwrap().to_owned()
    });
    let variables = command
        .get_envs()
        .map(|(name, value)| format!("{}={}", text(name), text(value.unwrap())));
    variables
        .chain([text(command.get_program())])
        .chain(command.get_args().map(text))
        .collect()
}
