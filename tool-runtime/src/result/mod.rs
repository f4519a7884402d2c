//! Results: what a function can return, and how it is made to fit a model's context.

mod cut;
mod limits;
mod output;
mod select;
mod write;

pub(crate) use cut::{Loss, cut_json, cut_text};
pub use output::{Content, Image, Output, Resource};
pub(crate) use select::Selection;
pub(crate) use write::{rewrite_strings, to_canonical_text, to_text};
