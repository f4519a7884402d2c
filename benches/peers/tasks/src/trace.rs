//! The stored format: one line of JSON for each task and side.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::shop::Statuses;
use crate::task::Kind;

pub const VERSION: u64 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Ours,
    Rig,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Rig];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "ours",
            Self::Rig => "rig",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub version: u64,
    pub task: String,
    pub side: Side,
    pub kind: Kind,
    pub model: String,
    pub request: String,
    pub verdict: Verdict,
    /// The orders whose status changed.
    pub changes: Statuses,
    pub answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    pub turns: Vec<Turn>,
    /// The whole first request, with the tools. A file keeps it only in each side's first trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_body: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Empty if the task was passed.
    pub faults: Vec<String>,
    pub wrong_write: bool,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

/// One reply of the model, and the calls that came of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// What the loop said to get this reply, after one that it could not use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    /// As the server sent it.
    pub message: Value,
    pub done_reason: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
}

impl Turn {
    /// Whether its calls were read from the reply's text, and not by the server.
    pub fn called_in_text(&self) -> bool {
        !self.calls.is_empty() && self.message["tool_calls"][0].is_null()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub arguments: String,
    /// What the model reads.
    pub result: String,
    /// The library's code for the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<Value>,
}

pub fn read(file: &Path) -> Result<Vec<Trace>> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines = whole_lines(&bytes).split_inclusive(|byte| *byte == b'\n');
    let parse = |line| -> Result<Trace> {
        let trace: Value = serde_json::from_slice(line)?;
        let version = &trace["version"];
        ensure!(
            version == VERSION,
            "its version is {version}, not {VERSION}"
        );
        Ok(serde_json::from_value(trace)?)
    };
    (lines.zip(1..))
        .map(|(line, n)| parse(line).with_context(|| format!("line {n} of {}", file.display())))
        .collect()
}

/// A file of traces that one run adds to.
pub struct Writer(fs::File);

impl Writer {
    /// Creates the file if need be, and drops a last line that a killed run left unfinished.
    pub fn open(path: &Path) -> Result<(Self, Vec<Trace>)> {
        let file = OpenOptions::new().create(true).append(true).open(path);
        let file = file.with_context(|| format!("cannot open {}", path.display()))?;
        (file.try_lock()).with_context(|| format!("another run has {}", path.display()))?;
        let traces = read(path)?;
        file.set_len(whole_lines(&fs::read(path)?).len() as u64)?;
        Ok((Self(file), traces))
    }

    pub fn append(&mut self, trace: &Trace) -> Result<()> {
        let line = serde_json::to_string(trace)? + "\n";
        self.0.write_all(line.as_bytes())?;
        Ok(self.0.sync_data()?)
    }
}

fn whole_lines(bytes: &[u8]) -> &[u8] {
    let end = bytes.iter().rposition(|byte| *byte == b'\n');
    &bytes[..end.map_or(0, |end| end + 1)]
}
