//! What a run reports as it goes.

use tool_runtime::{Call, Outcome, Pending, Progress};

use crate::usage::Usage;

/// Something to show or to log during a run.
///
/// [`Run::on_event`](crate::Run::on_event) receives them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Event {
    /// More of what the model says. It is never empty.
    Text(String),
    /// More of the model's reasoning. Only a streamed response gives it.
    Reasoning(String),
    /// The model has begun a call, which may yet be cut off or dropped.
    #[non_exhaustive]
    CallBegun {
        /// The tool's registered name, or the model's word if there is no such tool.
        tool: String,
        /// The id so far. The finished call has another if this one is taken or illegal, or the call came as text.
        id: Option<String>,
    },
    /// A running tool says how far it has come.
    #[non_exhaustive]
    Progress {
        /// The call that is running.
        call: Call,
        /// What it reported.
        progress: Progress,
    },
    /// A call has its answer.
    #[non_exhaustive]
    Result {
        /// The call, with a person's edit if there was one.
        call: Call,
        /// How it ended.
        outcome: Outcome,
        /// Whether every guard let the function start. It is false for a refusal and for a replay.
        ran: bool,
    },
    /// A call waits for a person. The run will end with all such calls of the reply.
    Approval(Pending),
    /// A reply of the model has ended, and took these tokens.
    Usage(Usage),
}
