//! A call's way from the model's text to the function, and back.

mod bad_calls;
mod batches;
mod build;
mod data;
mod error_prefixes;
#[cfg(feature = "foreign-schemas")]
mod foreign_schemas;
mod groups;
mod limits;
mod misreadings;
mod null_words;
mod numbers;
mod other_languages;
mod parsers;
mod patterns;
mod properties;
mod quick_paths;
mod repairs;
mod running;
mod serde_defaults;
mod support;
mod text;
mod unions;
mod views;
mod written;
