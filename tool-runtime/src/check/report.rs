//! What the check found: the problems that stop a call, and the repairs that saved one.

use std::fmt;

use serde::Serialize;

use crate::error::{Problem, Stage, ToolError};
use crate::json::Trail;

const MAX_PROBLEMS: usize = 10;

/// A slip in the arguments that had exactly one reading, and was put right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Repair {
    path: String,
    kind: RepairKind,
}

impl Repair {
    /// Where it was, such as `parcels[0].weight`; empty for the arguments as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What the slip was.
    pub fn kind(&self) -> RepairKind {
        self.kind
    }
}

/// The slips that are repaired.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepairKind {
    /// Empty text or `null` stood for no arguments.
    EmptyArguments,
    /// The arguments were inside a code fence.
    CodeFence,
    /// A list or an object was sent as a string of JSON.
    EncodedJson,
    /// A comma came before a closing bracket.
    TrailingComma,
    /// A string held a raw line break or tab.
    RawNewline,
    /// The arguments were inside a lone `{"arguments": ..}`.
    Wrapper,
    /// A number or a boolean was sent as a string.
    Quoted,
    /// An integer was sent for a string.
    Unquoted,
    /// One item was sent for a list.
    SingleItem,
    /// An enum value differed only in case or separators.
    ValueSpelling,
    /// A key differed only in case or separators.
    KeySpelling,
    /// `null` or a blank stood for an omitted parameter.
    Placeholder,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(match self.kind {
            RepairKind::EmptyArguments => "read empty arguments as {}",
            RepairKind::CodeFence => "removed a code fence",
            RepairKind::EncodedJson => "decoded JSON that was sent as a string",
            RepairKind::TrailingComma => "removed a trailing comma",
            RepairKind::RawNewline => "escaped a raw line break or tab",
            RepairKind::Wrapper => "removed the \"arguments\" wrapper",
            RepairKind::Quoted => "removed the quotes",
            RepairKind::Unquoted => "read an integer as a string",
            RepairKind::SingleItem => "read one item as a list",
            RepairKind::ValueSpelling => "respelt the value",
            RepairKind::KeySpelling => "respelt the key",
            RepairKind::Placeholder => "read a placeholder as omitted",
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) repairs: Vec<Repair>,
    problems: Vec<Problem>,
    /// All the problems, listed or not.
    found: usize,
    /// For a trial: problems are counted, and not worded.
    quiet: bool,
}

impl Report {
    pub(super) fn quiet() -> Self {
        Self {
            quiet: true,
            ..Self::default()
        }
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.found == 0
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.quiet
    }

    pub(super) fn found(&self) -> usize {
        self.found
    }

    /// Whether nothing more can be learnt by going on.
    pub(crate) fn is_settled(&self) -> bool {
        self.found > if self.quiet { 0 } else { MAX_PROBLEMS }
    }

    pub(crate) fn repair(&mut self, trail: Trail<'_>, kind: RepairKind) {
        self.repairs.push(Repair {
            path: trail.text(),
            kind,
        });
    }

    pub(crate) fn problem(&mut self, trail: Trail<'_>, message: impl FnOnce() -> String) {
        self.problem_at(|| trail.text(), message);
    }

    pub(crate) fn problem_at(
        &mut self,
        path: impl FnOnce() -> String,
        message: impl FnOnce() -> String,
    ) {
        self.found += 1;
        if !self.quiet && self.problems.len() < MAX_PROBLEMS {
            self.problems.push(Problem {
                path: path(),
                message: message(),
            });
        }
    }

    /// Whether a problem was found in `parameter` or in the whole, or may have been left unlisted.
    pub(crate) fn touches(&self, parameter: &str) -> bool {
        if self.is_clean() {
            return false;
        }
        let parameter = Trail::Key(&Trail::Root, parameter).text();
        let within = |path: &str| {
            path.strip_prefix(&parameter)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        self.is_settled()
            || self
                .problems
                .iter()
                .any(|problem| problem.path.is_empty() || within(&problem.path))
    }

    /// The problems on one line, for a programmer.
    pub(crate) fn summary(&self) -> Option<String> {
        let lines = self
            .problems
            .iter()
            .map(|problem| match problem.path.as_str() {
                "" => problem.message.clone(),
                path => format!("{path}: {}", problem.message),
            });
        (!self.is_clean()).then(|| lines.collect::<Vec<_>>().join(" "))
    }

    pub(crate) fn into_error(mut self, tool: &str) -> ToolError {
        let more = if self.found > self.problems.len() {
            " There are more problems than these."
        } else {
            ""
        };
        let mut error =
            ToolError::invalid_arguments(format!("{tool} was not run.{more}")).at(Stage::NotRun);
        self.problems.dedup();
        error.0.problems = self.problems;
        error
    }
}
