//! What one conversation with a model needs beyond a registry: an end to loops, and a way to find
//! tools when there are too many to show.
//!
//! Make one [`Policy`] and share it. Each [`Conversation`] keeps its own [`State`], which can be
//! saved between requests.

mod conversation;
mod policy;
mod search;
mod state;

pub use conversation::Conversation;
pub use policy::{Policy, PolicyError};
pub use state::{State, Stop};
