//! Results: what a function can return, and how it is made to fit a model's context.

mod body;
mod limits;
mod output;
mod select;
mod truncate;

pub(crate) use body::Body;
pub use output::{Content, Image, Output, Resource};
pub(crate) use select::Selection;
pub(crate) use truncate::{Truncated, truncate_json, truncate_text};
