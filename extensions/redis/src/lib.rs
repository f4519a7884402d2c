//! A [`Store`](tool_runtime::store::Store) on Redis, so that all of a service's replicas share confirmations and run-once records.
//!
//! ```no_run
//! # async fn example(tools: tool_runtime::Tools<String>) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
//! use tool_redis::RedisStore;
//! use tool_runtime::Registry;
//!
//! let registry = Registry::builder()
//!     .tools(tools)
//!     .scope(|user: &String| user.clone())
//!     .store(RedisStore::builder("redis://127.0.0.1").prefix("shop:").connect().await?)
//!     .build()?;
//! # Ok(()) }
//! ```
//!
//! It runs under tokio. For TLS, depend on version 1 of the `redis` crate with one of its TLS
//! features, and use a `rediss://` address. Redis must not lose or evict keys:
//! see the stores page of the manual.

mod builder;
mod connection;
mod server;
mod store;

pub use builder::RedisStoreBuilder;
pub use store::RedisStore;
