//! The JSON Schema engine of `tool-runtime`, and the helpers that its extensions share.
//!
//! This crate is internal. Any release may change it, so the crates that use it pin its exact
//! version. Depend on `tool-runtime` instead.

mod formats;
pub mod json;
pub mod meta;
pub mod model;
pub mod names;
pub mod normalize;
pub mod raw;
pub mod references;
pub mod text;
pub mod truncate;
pub mod validate;
