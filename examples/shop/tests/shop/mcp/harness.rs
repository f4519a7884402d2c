use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const SHOP: &str = env!("CARGO_BIN_EXE_shop");

/// A fresh shop, and the command or URL that reaches it.
pub(crate) struct Shop {
    pub(crate) target: String,
    folder: TempDir,
    http: Option<Child>,
}

impl Shop {
    /// Both directions are recorded, as `requests` and `messages` in the folder where judges run.
    pub(crate) fn stdio() -> Self {
        Self::bent("")
    }

    /// With its output put through a `sed` script, to give a judge something to refuse.
    pub(crate) fn bent(edit: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("serve");
        let script = format!(
            "#!/bin/sh\ncd \"$(dirname \"$0\")\"\ntee -a requests | '{SHOP}' mcp | sed -u '{edit}' | tee -a messages\n"
        );
        std::fs::write(&path, script).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        Self {
            target: path.display().to_string(),
            folder,
            http: None,
        }
    }

    pub(crate) fn http() -> Self {
        let mut child = Command::new(SHOP)
            .args(["mcp", "--http", "0"])
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let target = line.trim().trim_start_matches("listening on ").to_owned();
        Self {
            target,
            folder: tempfile::tempdir().unwrap(),
            http: Some(child),
        }
    }

    /// Runs a judge. If it refuses, the error is all that it said.
    pub(crate) fn judge(&self, command: &mut Command) -> Result<(String, String), String> {
        // Whatever a judge saves goes with the shop.
        let output = command
            .current_dir(&self.folder)
            .env("HOME", self.folder.path())
            .output();
        let output = output.expect("source .ci/setup/tools.sh first");
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        match output.status.success() {
            true => Ok((stdout, stderr)),
            false => Err(format!("{}\n{stdout}\n{stderr}", output.status)),
        }
    }
}

impl Drop for Shop {
    fn drop(&mut self) {
        if let Some(child) = &mut self.http {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
