// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod api;
mod arguments;
mod builder;
mod error;
mod event;
mod format;
mod loss;
mod lower;
#[cfg(not(doctest))]
pub mod manual;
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
