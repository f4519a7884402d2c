//! Doc comments to descriptions.

mod comment;
mod links;
mod render;
mod sections;

pub(crate) use links::Links;
pub(crate) use sections::{from_attributes, from_schema};
