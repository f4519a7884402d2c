//! The lint, through its public API.

mod examples;
mod github;
mod rules;
mod settings;
mod styles;
mod support;
