//! What a rule is.

use std::fmt;

use serde::Serialize;

use super::reading::{Set, Tool};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// A fault, known for certain.
    Error,
    /// Advice, which fails a run only when warnings are denied.
    Warning,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One check of the lint.
#[derive(Debug)]
pub struct Rule {
    pub(super) id: &'static str,
    pub(super) level: Level,
    pub(super) reason: &'static str,
    pub(super) of_tool: Option<ToolCheck>,
    pub(super) of_set: Option<SetCheck>,
}

pub(super) type ToolCheck = fn(&Tool<'_>, &Set<'_>) -> Option<Note>;
/// Is given the tools that do not allow the rule.
pub(super) type SetCheck = fn(&[&Tool<'_>], &Set<'_>) -> Option<Note>;

impl Rule {
    /// The name by which it is allowed.
    pub fn id(&self) -> &str {
        self.id
    }

    /// The level of its findings.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Why it matters.
    pub fn reason(&self) -> &str {
        self.reason
    }
}

/// The words of a finding.
pub(super) struct Note {
    pub(super) message: String,
    pub(super) fix: String,
}

pub(super) fn note(message: impl Into<String>, fix: impl Into<String>) -> Note {
    Note {
        message: message.into(),
        fix: fix.into(),
    }
}

/// Names in backticks, or `None` if there are none.
pub(super) fn listed(names: impl IntoIterator<Item = impl fmt::Display>) -> Option<String> {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
