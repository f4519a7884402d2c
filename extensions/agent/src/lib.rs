// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod agent;
mod chat;
mod claims;
mod error;
mod event;
#[cfg(feature = "http")]
mod http;
#[cfg(not(doctest))]
pub mod manual;
mod model;
mod platform;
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
