// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod builder;
mod database;
mod store;
mod worker;

pub use builder::SqliteStoreBuilder;
pub use store::SqliteStore;
