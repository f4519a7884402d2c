// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod conversation;
mod platform;
mod policy;
mod search;
mod state;

pub use conversation::Conversation;
pub use policy::{Policy, PolicyError};
pub use state::{State, Stop};
