//! The tasks, as `data/tasks.toml` describes them.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::shop::Statuses;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Set {
    /// The tasks that are reported
    Tasks,
    /// A few others, for trying things out
    Practice,
}

impl Set {
    pub fn load(self) -> Result<Vec<Task>> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            task: Vec<Task>,
        }
        let text = match self {
            Self::Tasks => include_str!("../data/tasks.toml"),
            Self::Practice => include_str!("../data/practice.toml"),
        };
        let file: File = toml::from_str(text).context("the tasks cannot be read")?;
        Ok(file.task)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Lookup,
    Write,
    Steps,
    Correction,
    Impossible,
    NoWrite,
}

impl Kind {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Lookup, "One lookup"),
        (Self::Write, "One write"),
        (Self::Steps, "Several steps"),
        (Self::Correction, "A value to correct"),
        (Self::Impossible, "Impossible"),
        (Self::NoWrite, "Must not write"),
    ];
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub id: String,
    pub kind: Kind,
    pub request: String,
    #[serde(default)]
    pub changes: Statuses,
    #[serde(default)]
    pub facts: Vec<Pattern>,
    #[serde(default)]
    pub says: Vec<Pattern>,
    #[serde(default)]
    pub never: Vec<Pattern>,
    pub calls: Vec<(String, serde_json::Value)>,
    #[cfg_attr(not(test), expect(dead_code, reason = "it tests the judge"))]
    pub right: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "it tests the judge"))]
    pub wrong: String,
}
