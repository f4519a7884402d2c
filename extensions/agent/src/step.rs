//! Where a run ends.

use std::fmt;

use serde::{Deserialize, Serialize};
use tool_runtime::Pending;

/// Where a run ended. Save the chat's state after each.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// The model has answered. The text is not blank.
    Answer(String),
    /// These calls wait for a person. [`decide`](crate::Chat::decide) each, then run again.
    Approval(Vec<Pending>),
    /// A limit was reached before the model had answered. The user's next message lifts it.
    Stopped(Limit),
    /// The model declined, or a filter stopped it. The text may be empty.
    Refused(String),
    /// The host cancelled the run. The next one goes on from here.
    Cancelled,
}

/// Why a run stopped without an answer. Its `Display` is a clause for a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// The model was told that it had used up the policy's calls, and called again.
    Calls,
    /// The model was told to give up a call that kept failing, and called again.
    RepeatedFailure,
    /// The model has replied [`max_turns`](crate::Agent::max_turns) times.
    Turns,
    /// Three replies in a row were empty, or had a call that could not be read.
    UnusableReplies,
    /// The model's text was cut off. What it wrote is in the history.
    OutputTokens,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Calls => "the model made too many calls",
            Self::RepeatedFailure => "the model kept making a call that fails",
            Self::Turns => "the model took too many turns",
            Self::UnusableReplies => "the model's replies were empty or could not be read",
            Self::OutputTokens => "the model ran out of tokens",
        })
    }
}
