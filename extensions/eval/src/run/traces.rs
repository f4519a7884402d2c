//! The file of traces: one line of JSON for each trial, added as it ends.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::error::Error;
use crate::trial::{Trial, VERSION};

/// How every line begins.
const LINE_PREFIX: &[u8] = b"{\"version\":";

pub(super) struct TraceFile {
    path: PathBuf,
    file: File,
    trials: HashMap<String, Trial>,
}

impl TraceFile {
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

        let (mut trials, mut valid_len) = (HashMap::new(), 0);
        for (line, number) in bytes.split_inclusive(|byte| *byte == b'\n').zip(1..) {
            let not_a_trace = || format!("line {number} is not a trace; name another file");
            let has_prefix = line.starts_with(LINE_PREFIX) || LINE_PREFIX.starts_with(line);
            let stored: Value = match serde_json::from_slice(line) {
                Ok(stored) => stored,
                // An interruption cut off the last line, so that trial is run again.
                Err(error) if error.is_eof() && has_prefix && !line.ends_with(b"\n") => break,
                Err(_) => return Err(not_a_trace().into()),
            };
            if let Some(version) = stored["version"].as_u64().filter(|one| *one != VERSION) {
                return Err(format!("line {number} has version {version}, not {VERSION}").into());
            }
            let trial: Trial = serde_json::from_value(stored).map_err(|_| not_a_trace())?;
            trials.insert(trial.fingerprint.clone(), trial);
            valid_len += line.len();
        }
        file.set_len(valid_len as u64)?;
        let mut file = File::options().append(true).open(path)?;
        if bytes[..valid_len].last().is_some_and(|byte| *byte != b'\n') {
            file.write_all(b"\n")?;
        }
        let path = path.to_owned();
        Ok(Self { path, file, trials })
    }

    pub(super) fn take(&mut self, fingerprint: &str) -> Option<Trial> {
        self.trials.remove(fingerprint)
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

pub(super) fn fingerprint(inputs: &impl serde::Serialize) -> String {
    let mut inputs = json!(inputs);
    // Whether maps keep their order depends on the features of the whole build.
    inputs.sort_all_objects();
    let hash = hmac_sha256::Hash::hash(inputs.to_string().as_bytes());
    hash[..12]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
