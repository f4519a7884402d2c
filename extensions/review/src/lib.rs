// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

pub mod diff;
mod keywords;
pub mod lint;
#[cfg(not(doctest))]
pub mod manual;
mod meta;
mod read;
mod render;
mod tokens;

pub use read::{ReadError, decode_text, read_bytes, read_path, read_value};
pub use render::render;
pub use tokens::tokens;
