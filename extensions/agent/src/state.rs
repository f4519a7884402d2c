//! All that a chat must remember between runs.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tool_providers::Format;

use crate::step::Step;
use crate::turn::Turn;
use crate::usage::Usage;
use crate::version::Version;

/// A chat as versioned JSON, for [`Agent::restore`](crate::Agent::restore). Later releases will read it.
///
/// It has no API key and no error's hidden cause. Keep it on the server all the same: it holds the
/// history and the approval tokens, and whoever can edit it can lift the limits.
///
/// ```
/// # /// Pay an order's price back to the customer.
/// # #[tool_runtime::tool(destructive, confirm)]
/// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
/// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
/// let chat = agent.chat();
/// let saved = serde_json::to_value(chat.state())?;
/// assert_eq!(saved["version"], 1);
///
/// let state: tool_agent::State = serde_json::from_value(saved)?;
/// assert_eq!(state.id(), chat.state().id());
/// # Ok(()) }
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    version: Version,
    pub(crate) id: String,
    /// Tells this copy from the chat's earlier and rival ones.
    pub(crate) revision: String,
    pub(crate) format: String,
    pub(crate) messages: Vec<Value>,
    /// The calls that must be answered before anything is added to `messages`.
    pub(crate) turn: Option<Turn>,
    /// What the user has said that is not yet in `messages`.
    pub(crate) said: Vec<String>,
    /// Where a run ends, until the host says or decides something.
    pub(crate) step: Option<Step>,
    pub(crate) conversation: tool_conversation::State,
    pub(crate) counts: Counts,
    pub(crate) usage: Usage,
}

/// What has happened since the user last spoke.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub(crate) turns: u32,
    pub(crate) unusable_in_a_row: u32,
    /// Whether a result has told the model that it is at the conversation's limit.
    pub(crate) warned: bool,
}

impl State {
    pub(crate) fn new(format: Format, messages: Vec<Value>) -> Self {
        Self {
            version: Version,
            id: random_id(),
            revision: random_id(),
            format: format.to_string(),
            messages,
            turn: None,
            said: Vec::new(),
            step: None,
            conversation: tool_conversation::State::default(),
            counts: Counts::default(),
            usage: Usage::default(),
        }
    }

    /// The chat's id, which is random and never changes. It suits as the key to save the state under.
    pub fn id(&self) -> &str {
        &self.id
    }
}

pub(crate) fn random_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system must have a source of randomness");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
