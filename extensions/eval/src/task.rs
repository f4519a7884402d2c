//! A whole task, as the file of cases gives it.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use tool_runtime::Declaration;

use crate::error::Error;
use crate::pattern::Pattern;

const DEFAULT_MAX_TURNS: u32 = 10;

/// A `[[task]]` of the cases: a request that an agent plays to its end, with tools that really run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub(crate) id: String,
    pub(crate) request: String,
    #[serde(default)]
    pub(crate) must_call: Vec<Pattern>,
    #[serde(default)]
    pub(crate) in_order: bool,
    #[serde(default)]
    pub(crate) may_call: Vec<Pattern>,
    #[serde(default)]
    pub(crate) must_not_call: Vec<Pattern>,
    #[serde(default)]
    pub(crate) answer_contains: Vec<String>,
    #[serde(default)]
    approvals: Approvals,
    max_turns: Option<NonZeroU32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Approvals {
    Approve,
    #[default]
    Deny,
}

impl Task {
    /// The task's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether a call that needs a person's approval gets it.
    pub fn approves(&self) -> bool {
        self.approvals == Approvals::Approve
    }

    pub(crate) fn max_turns(&self) -> u32 {
        self.max_turns.map_or(DEFAULT_MAX_TURNS, NonZeroU32::get)
    }

    pub(crate) fn error(&self, reason: &str) -> Error {
        Error::cases(format!("task {:?}: {reason}", self.id))
    }

    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        (self.must_call.iter().chain(&self.may_call)).chain(&self.must_not_call)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let mut optional = self.may_call.iter().chain(&self.must_not_call);
        let is_forbidden = |call: &Pattern| {
            let covers = |other: &Pattern| other.is_any_call_of(&call.tool) || other == call;
            !call.may_fail && self.must_not_call.iter().any(covers)
        };
        let reason = if self.request.trim().is_empty() {
            "its request is blank"
        } else if self.patterns().any(Pattern::has_date) {
            "put dates and times in quotes, as JSON has none"
        } else if optional.any(|call| call.may_fail) {
            "`may_fail` belongs only in `must_call`"
        } else if self.must_call.iter().any(is_forbidden) {
            "`must_not_call` forbids a call that `must_call` requires"
        } else if self.max_turns() == 1 && self.must_call.iter().any(|call| !call.may_fail) {
            "a call and an answer take two turns; raise `max_turns`"
        } else {
            return Ok(());
        };
        Err(self.error(reason))
    }

    /// Whether it fits the tools of the set named `set`, and may be played with them.
    pub(crate) fn check(
        &self,
        set: &str,
        tools: &[Declaration],
        writes: bool,
    ) -> Result<(), Error> {
        for pattern in self.patterns() {
            let tool = (pattern.check(set, tools)).map_err(|reason| self.error(&reason))?;
            let must_work = !pattern.may_fail && self.must_call.contains(pattern);
            if must_work && tool.needs_confirmation() && !self.approves() {
                let name = tool.name();
                return Err(self.error(&format!(
                    "{name} runs only if it is approved; add `approvals = \"approve\"`, \
                     or `may_fail = true` to test a denial"
                )));
            }
        }
        match tools.iter().find(|tool| !writes && !tool.is_read_only()) {
            Some(tool) => Err(self.error(&format!(
                "a task runs whatever the model calls, and {} of {set} is not declared read-only; \
                 if its writes can do no harm, allow them with --run-writes or `run_writes(true)`",
                tool.name()
            ))),
            None => Ok(()),
        }
    }

    /// What is expected, in one line for the report.
    pub(crate) fn summary(&self) -> String {
        let list = |calls: &[Pattern]| calls.iter().map(ToString::to_string).collect();
        let must = if self.in_order {
            "calls, in order,"
        } else {
            "calls"
        };
        let words = self.answer_contains.iter().map(|part| format!("{part:?}"));
        let parts: [(_, Vec<_>); 4] = [
            (must, list(&self.must_call)),
            ("may call", list(&self.may_call)),
            ("does not call", list(&self.must_not_call)),
            ("answers with", words.collect()),
        ];
        let parts = parts.iter().filter(|(_, items)| !items.is_empty());
        let parts = parts.map(|(what, items)| format!("{what} {}", items.join(", ")));
        Vec::from_iter(parts.chain(["makes no other write".to_owned()])).join("; ")
    }
}
