//! Tool declarations, calls, streams and replies in the wire format of each model API.
//!
//! A [`Wire`] lowers declarations to what one API takes, reads the calls out of its responses, and
//! writes the messages that answer them. It speaks no HTTP: use any client.
//!
//! ```
//! use serde_json::json;
//! use tool_providers::{Format, Wire};
//! use tool_runtime::{Registry, tool, tools};
//!
//! /// Tell the seconds since the start.
//! #[tool(read_only, name = "system.uptime")]
//! fn uptime() -> u64 {
//!     42
//! }
//!
//! let registry = Registry::new(tools![uptime])?;
//! let wire = Wire::new(Format::Anthropic, registry.declarations())?;
//! assert_eq!(wire.tools()[0]["name"], "system_uptime");
//!
//! let response = json!({"stop_reason": "tool_use", "content": [
//!     {"type": "tool_use", "id": "t1", "name": "system_uptime", "input": {}}
//! ]});
//! let outcomes = pollster::block_on(registry.call_all(&(), wire.calls(&response)?));
//! let messages = wire.reply(&response, &outcomes)?;
//! assert_eq!(messages[1]["content"][0]["content"], "42");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod arguments;
mod builder;
mod error;
mod event;
mod format;
mod loss;
mod lower;
mod names;
mod request;
mod stop;
mod stream;
mod text_calls;
pub mod webmcp;
mod wire;

pub use builder::WireBuilder;
pub use error::WireError;
pub use event::StreamEvent;
pub use format::Format;
pub use loss::{Loss, LossKind};
pub use request::ToolChoice;
pub use stop::StopReason;
pub use stream::Stream;
pub use text_calls::Calling;
pub use wire::Wire;
