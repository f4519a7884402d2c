//! What the macros accept, and what the tools that they make then do.

mod borrowing;
mod conditional;
mod contexts;
mod derived_errors;
mod doc_spellings;
mod docs;
mod errors;
mod execution;
mod hygiene;
pub mod lints;
mod named_toolsets;
mod options;
mod paths;
mod returns;
mod support;
mod toolsets;
