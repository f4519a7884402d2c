//! A model's loop over a registry, which can stop for a person and go on in another process.
//!
//! Make one [`Agent`], and a [`Chat`] for each conversation. A run asks a [`Model`] and runs its calls
//! until the next [`Step`]. The loop does no I/O of its own, and works under any executor.
//!
//! ```
//! use serde_json::json;
//! use tool_agent::{Agent, Format, Scripted, Step};
//! use tool_runtime::{Registry, tool, tools};
//!
//! /// Count the open orders.
//! #[tool(read_only)]
//! fn count_orders() -> u32 {
//!     7
//! }
//!
//! let model = Scripted::new([
//!     json!({"stop_reason": "tool_use", "content": [
//!         {"type": "tool_use", "id": "t1", "name": "count_orders", "input": {}}]}),
//!     json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Seven."}]}),
//! ]);
//! let mut chat = Agent::new(Registry::new(tools![count_orders])?, Format::Anthropic).chat();
//! chat.say("How many orders are open?");
//! assert_eq!(pollster::block_on(chat.run(&model, &()))?, Step::Answer("Seven.".into()));
//! assert_eq!(model.requests()[1]["messages"][2]["content"][0]["content"], "7");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod chat;
mod claims;
mod error;
mod event;
#[cfg(feature = "http")]
mod http;
mod model;
mod run;
mod scripted;
mod state;
mod step;
mod turn;
mod usage;
mod version;

pub use agent::Agent;
pub use chat::Chat;
pub use error::AgentError;
pub use event::Event;
#[cfg(feature = "http")]
pub use http::Http;
pub use model::{Model, ModelError, Response};
pub use run::Run;
pub use scripted::Scripted;
pub use state::State;
pub use step::{Limit, Step};
pub use tool_conversation::Policy;
pub use tool_providers::{Calling, Format};
pub use usage::Usage;
