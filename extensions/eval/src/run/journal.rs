//! The file of traces: one line of JSON for each trial, added as it ends.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::trial::VERSION;
use crate::{Error, Trial};

/// How every line begins.
const OPENING: &[u8] = b"{\"version\":";

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    kept: HashMap<String, Trial>,
}

impl Journal {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        Self::read(path).map_err(|reason| failure(path, reason))
    }

    fn read(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let mut file = options.open(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;

        let (mut kept, mut whole) = (HashMap::new(), 0);
        for (line, number) in bytes.split_inclusive(|byte| *byte == b'\n').zip(1..) {
            let foreign = || format!("line {number} is not a trace; name another file");
            let ours = line.starts_with(OPENING) || OPENING.starts_with(line);
            let stored: Value = match serde_json::from_slice(line) {
                Ok(stored) => stored,
                // An interruption tore the last line. That trial is played again.
                Err(error) if error.is_eof() && ours && !line.ends_with(b"\n") => break,
                Err(_) => return Err(foreign().into()),
            };
            if let Some(version) = stored["version"].as_u64().filter(|one| *one != VERSION) {
                return Err(format!("line {number} has version {version}, not {VERSION}").into());
            }
            let trial: Trial = serde_json::from_value(stored).map_err(|_| foreign())?;
            kept.insert(trial.fingerprint.clone(), trial);
            whole += line.len();
        }
        file.set_len(whole as u64)?;
        let mut file = File::options().append(true).open(path)?;
        if bytes[..whole].last().is_some_and(|byte| *byte != b'\n') {
            file.write_all(b"\n")?;
        }
        let path = path.to_owned();
        Ok(Self { path, file, kept })
    }

    pub(super) fn take(&mut self, fingerprint: &str) -> Option<Trial> {
        self.kept.remove(fingerprint)
    }

    pub(super) fn add(&mut self, trial: &Trial) -> Result<(), Error> {
        let line = serde_json::to_string(trial).map_err(|error| failure(&self.path, error))?;
        (self.file.write_all((line + "\n").as_bytes())).map_err(|error| failure(&self.path, error))
    }
}

fn failure(path: &Path, reason: impl Display) -> Error {
    Error::Traces {
        path: path.to_owned(),
        reason: reason.to_string(),
    }
}

pub(super) fn fingerprint(question: &impl serde::Serialize) -> String {
    let mut question = json!(question);
    // Whether maps keep their order depends on the features of the whole build.
    question.sort_all_objects();
    let hash = hmac_sha256::Hash::hash(question.to_string().as_bytes());
    hash[..12]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
