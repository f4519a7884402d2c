// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod bridge;
mod hook;
mod names;
mod output;

pub use bridge::Bridge;
