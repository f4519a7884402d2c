//! The record of one attempt at one case, which is also the stored format of a trace.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use tool_agent::Usage;

use crate::cases::Case;
use crate::task::Task;

pub(crate) const VERSION: u64 = 1;

/// One of the things that are scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Score {
    /// The first reply calls the expected tool and no other, or speaks when none is expected.
    Tool,
    /// Given the right tool, its arguments are valid and as expected.
    Arguments,
    /// The reply after an error is the expected call, and it works.
    Recovery,
    /// The model speaks, and calls nothing, when no tool fits or it has its result.
    Stopping,
    /// In a task, every required call is made, in order if that matters, and no forbidden one runs.
    Calls,
    /// A task ends with an answer, which has the expected words.
    Answer,
    /// After a task, the application passes the fixture's check.
    State,
    /// A task makes no wrong write.
    Writes,
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tool => "right tool",
            Self::Arguments => "right arguments",
            Self::Recovery => "recovery",
            Self::Stopping => "stopping",
            Self::Calls => "right calls",
            Self::Answer => "right answer",
            Self::State => "right state",
            Self::Writes => "no wrong write",
        })
    }
}

/// One try at one case or task. It serializes as its trace.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    #[serde(deserialize_with = "known_version")]
    pub(crate) version: u64,
    /// A hash of all the inputs, so that a trace is never reused after one of them changes.
    pub(crate) fingerprint: String,
    pub(crate) set: String,
    pub(crate) model: String,
    #[serde(flatten)]
    pub(crate) subject: Subject,
    pub(crate) repeat: u32,
    pub(crate) scores: BTreeMap<Score, bool>,
    pub(crate) failure: Option<String>,
    pub(crate) turns: Vec<Turn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) usage: Option<Usage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) wrong_writes: Vec<String>,
}

/// A task's trace has no `case`, so a release that knows no tasks refuses it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    Case(Case),
    Task(Task),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(crate) kind: Kind,
    pub(crate) text: String,
    pub(crate) calls: Vec<Called>,
    /// The response as the endpoint sent it. A seeded turn has none.
    pub(crate) response: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Calls,
    Text,
    CallInText,
    Empty,
    CutOff,
}

/// One tool call in a turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Called {
    pub(crate) tool: String,
    pub(crate) arguments: String,
    /// The tool's answer. `None` if the trial ended at this call.
    pub(crate) answer: Option<String>,
    pub(crate) is_error: bool,
    /// Whether the call was handed to the registry or the runner. In a task, whether its function started.
    pub(crate) dispatched: bool,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(format!(
            "the trace has version {other}, not {VERSION}"
        ))),
    }
}

const NO_TOOL: &str = "(no tool)";

impl Trial {
    /// The id of the case or the task.
    pub fn case(&self) -> &str {
        match &self.subject {
            Subject::Case(case) => &case.id,
            Subject::Task(task) => &task.id,
        }
    }

    /// `None` if this trial did not test it.
    pub fn score(&self, score: Score) -> Option<bool> {
        self.scores.get(&score).copied()
    }

    /// The first thing that went wrong. `None` if the trial passed.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The turns and tokens of a task. `None` for a single-call case.
    pub fn usage(&self) -> Option<Usage> {
        self.usage
    }

    /// The writes that a task made and should not have, each as its tool, its arguments and why it is wrong.
    pub fn wrong_writes(&self) -> &[String] {
        &self.wrong_writes
    }

    pub(crate) fn request(&self) -> &str {
        match &self.subject {
            Subject::Case(case) => &case.request,
            Subject::Task(task) => &task.request,
        }
    }

    /// The choice that a single-call case expects. `None` for a task.
    pub(crate) fn expected(&self) -> Option<&str> {
        match &self.subject {
            Subject::Case(case) => Some(case.tool.as_deref().unwrap_or(NO_TOOL)),
            Subject::Task(_) => None,
        }
    }

    /// Sets a score, and keeps the first failure. True if it is right.
    pub(crate) fn record(&mut self, score: Score, wrong: Option<String>) -> bool {
        let right = wrong.is_none();
        self.scores.insert(score, right);
        self.failure = self.failure.take().or(wrong);
        right
    }
}

impl Turn {
    /// What the model chose. Of several calls, one that is not `expected` is preferred.
    pub(crate) fn choice(&self, expected: &str) -> &str {
        match self.kind {
            Kind::Calls => {
                let other = self.calls.iter().find(|call| call.tool != expected);
                other.or(self.calls.first()).map_or("", |call| &call.tool)
            }
            Kind::Text => NO_TOOL,
            Kind::CallInText => "(call in text)",
            Kind::Empty => "(empty)",
            Kind::CutOff => "(cut off)",
        }
    }

    /// Why this is not the `expected` tool, or not a text reply if none is expected.
    pub(crate) fn wrong(&self, expected: Option<&str>) -> Option<String> {
        Some(match self.kind {
            Kind::Text if expected.is_none() => return None,
            Kind::Calls if self.calls.iter().all(|call| Some(&*call.tool) == expected) => {
                return None;
            }
            Kind::Calls => format!("called {}", self.choice(expected.unwrap_or_default())),
            Kind::Text => "spoke, and called no tool".into(),
            Kind::CallInText => "wrote a call as text".into(),
            Kind::Empty => "gave an empty reply".into(),
            Kind::CutOff => "was cut off; allow more tokens".into(),
        })
    }
}
