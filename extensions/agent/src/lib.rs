//! A model's loop over a registry, which can stop for a person and go on in another process.

mod model;

pub use model::{Model, ModelError, Response};
