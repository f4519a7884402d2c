//! Failures: those that a model reads, and those that a programmer does.

mod build;
mod kind;
mod render;
mod tool_error;

pub use build::{BuildError, Diagnostic};
pub use kind::ErrorKind;
pub(crate) use tool_error::{Parts, Stage, chain};
pub use tool_error::{Problem, ToolError};
