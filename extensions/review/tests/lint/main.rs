//! The lint, through its public API.

mod drafts;
mod examples;
mod github;
mod keywords;
mod large;
mod rules;
mod settings;
mod styles;
mod support;
