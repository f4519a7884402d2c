//! Results: what a function can return, and which of its fields a model gets.

mod body;
mod content;
mod media;
mod output;
mod resource;
mod select;
mod structured;

pub(crate) use body::{Body, Composite};
pub use content::Content;
pub use media::{Audio, Image};
pub use output::Output;
pub use resource::Resource;
pub(crate) use select::Selection;
pub use structured::Structured;
