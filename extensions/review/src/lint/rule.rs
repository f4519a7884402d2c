//! The definition of a rule, and what its checks return.

use std::fmt;

use serde::Serialize;

use super::parsed::{Tool, ToolSet};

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
    pub(super) checks: &'static [Check],
}

#[derive(Debug)]
pub(super) enum Check {
    /// Runs for each tool that does not allow the rule.
    Tool(fn(&Tool<'_>, &ToolSet<'_>) -> Option<Diagnostic>),
    /// Runs once, and answers for each tool in order. A rule that compares tools indexes them in this way.
    Each(fn(&ToolSet<'_>) -> Vec<Option<Diagnostic>>),
    /// Runs once, on all the tools that do not allow the rule.
    Set(fn(&[&Tool<'_>], &ToolSet<'_>) -> Option<Diagnostic>),
}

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

/// What a check reports. The linter adds the rule and the tool to make a finding.
pub(super) struct Diagnostic {
    pub(super) message: String,
    pub(super) fix: String,
}

pub(super) fn diagnostic(message: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
    Diagnostic {
        message: message.into(),
        fix: fix.into(),
    }
}

/// The items with `separator` between them, or `None` if there are none.
pub(super) fn joined(
    items: impl IntoIterator<Item = impl fmt::Display>,
    separator: &str,
) -> Option<String> {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    (!items.is_empty()).then(|| items.join(separator))
}

/// Names in backticks, or `None` if there are none.
pub(super) fn backticked(names: impl IntoIterator<Item = impl fmt::Display>) -> Option<String> {
    Some(format!("`{}`", joined(names, "`, `")?))
}
