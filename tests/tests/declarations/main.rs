//! What a model is told about a tool, and about its failures.

mod build_errors;
mod declaration;
mod descriptions;
mod error_kinds;
mod hidden_errors;
mod links;
mod readme;
mod renaming;
mod schemas;
mod sets;
mod support;
mod use_instead;
mod zoo;
