//! What validation found: the problems that stop a call, and the repairs that saved one.

use crate::json::PathRef;

const MAX_PROBLEMS: usize = 10;

/// A kind of repair.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the runtime's `RepairKind` documents each")]
pub enum Fix {
    EmptyArguments,
    CodeFence,
    EncodedJson,
    TrailingComma,
    RawNewline,
    Wrapper,
    Quoted,
    Unquoted,
    SingleItem,
    ValueSpelling,
    KeySpelling,
    Placeholder,
    Alias,
}

/// The problems and the repairs of one call, each with its path.
#[derive(Debug, Default)]
pub struct Report {
    /// In the order made.
    pub repairs: Vec<(String, Fix)>,
    /// The first few, with their messages.
    pub problems: Vec<(String, String)>,
    /// Whether a type refused a value that fits its schema, which the model cannot mend.
    pub is_tool_fault: bool,
    /// All the problems, listed or not.
    found: usize,
    /// Whether problems are only counted, as when a repair is tried on a copy.
    quiet: bool,
}

impl Report {
    pub(super) fn quiet() -> Self {
        Self {
            quiet: true,
            ..Self::default()
        }
    }

    /// Whether no problem was found.
    pub fn is_ok(&self) -> bool {
        self.found == 0
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.quiet
    }

    pub(super) fn found(&self) -> usize {
        self.found
    }

    /// Whether enough problems have been found for the walk to stop.
    pub(crate) fn is_full(&self) -> bool {
        self.found > if self.quiet { 0 } else { MAX_PROBLEMS }
    }

    pub(crate) fn repair(&mut self, path: PathRef<'_>, kind: Fix) {
        self.repairs.push((path.text(), kind));
    }

    pub(crate) fn problem(&mut self, path: PathRef<'_>, message: impl FnOnce() -> String) {
        self.problem_at(|| path.text(), message);
    }

    pub(crate) fn problem_at(
        &mut self,
        place: impl FnOnce() -> String,
        message: impl FnOnce() -> String,
    ) {
        self.found += 1;
        if !self.quiet && self.problems.len() < MAX_PROBLEMS {
            self.problems.push((place(), message()));
        }
    }

    /// Whether a problem was found in `parameter` or in the whole, or may have been left unlisted.
    pub(crate) fn has_problem_in(&self, parameter: &str) -> bool {
        if self.is_ok() {
            return false;
        }
        let parameter = PathRef::Key(&PathRef::Root, parameter).text();
        let within = |listed: &str| {
            listed
                .strip_prefix(&parameter)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        self.is_full()
            || self
                .problems
                .iter()
                .any(|(listed, _)| listed.is_empty() || within(listed))
    }

    /// The problems on one line, for a programmer.
    pub fn summary(&self) -> Option<String> {
        let lines = self
            .problems
            .iter()
            .map(|(listed, message)| match listed.as_str() {
                "" => message.clone(),
                listed => format!("{listed}: {message}"),
            });
        (!self.is_ok()).then(|| lines.collect::<Vec<_>>().join(" "))
    }

    /// Whether there were more problems than are listed.
    pub fn has_more(&self) -> bool {
        self.found > self.problems.len()
    }
}
