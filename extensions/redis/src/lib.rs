// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod builder;
mod connection;
mod server;
mod store;

pub use builder::RedisStoreBuilder;
pub use store::RedisStore;
