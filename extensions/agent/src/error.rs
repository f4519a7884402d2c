//! The failures that a host must handle. Those that a model can act on go to the model instead.

use tool_providers::{Format, WireError};
use tool_runtime::ToolError;
use tool_runtime::store::StoreError;

use crate::model::ModelError;

/// Why a chat could not be restored, decided or run. Unless the variant says otherwise, the chat is
/// intact and can run again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// The model gave no response, or its stream broke off.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The request could not be written, or the response is an error, malformed or cut off.
    #[error(transparent)]
    Wire(#[from] WireError),
    /// The registry's store failed.
    #[error("the chat stopped, because the store that keeps its writes safe failed")]
    Store(#[source] StoreError),
    /// The host's checkpoint failed.
    #[error("the chat stopped, because its checkpoint failed")]
    Checkpoint(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// Another run has the chat. Do not save this copy.
    #[error(
        "this chat is being run elsewhere; load its latest state once that run or its lease has ended"
    )]
    Busy,
    /// The chat has gone on since this state was saved. Do not save this copy.
    #[error("this chat has gone on since this state was saved; load its latest state")]
    Stale,
    /// The registry has no scope, and so no store to keep a restored chat's writes from repeating.
    #[error(
        "a chat can be restored only if its registry has a scope; build it with `.scope(..)` or `.single_user()`"
    )]
    NoScope,
    /// The state's history is in another API's format.
    #[error("this chat was saved in the format {saved}, and the agent speaks {agent}")]
    #[non_exhaustive]
    OtherFormat {
        /// The name of the state's format.
        saved: String,
        /// The agent's format.
        agent: Format,
    },
    /// The chat was run before the user had said anything.
    #[error("the chat has no message to answer; give it one with `say`")]
    NoMessage,
    /// No call of this chat waits with that token.
    #[error("no call waits for this decision; it may already have been decided")]
    UnknownToken,
    /// The edited arguments do not fit the tool. The call still waits for a decision.
    #[error("the edited arguments were refused: {0}")]
    InvalidEdit(ToolError),
}
