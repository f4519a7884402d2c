//! A [`Store`](tool_runtime::store::Store) in one SQLite file, so that confirmations and run-once records survive a restart.
//!
//! ```no_run
//! # async fn example(tools: tool_runtime::Tools<String>) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
//! use tool_runtime::Registry;
//! use tool_sqlite::SqliteStore;
//!
//! let registry = Registry::builder()
//!     .tools(tools)
//!     .scope(|user: &String| user.clone())
//!     .store(SqliteStore::open("shop.db").await?)
//!     .build()?;
//! # Ok(()) }
//! ```
//!
//! It runs under any executor, since a thread of its own does the waiting. Several processes on one
//! machine can use the same file, and the application can keep its own tables in it: see the stores
//! page of the manual.

mod builder;
mod database;
mod store;
mod worker;

pub use builder::SqliteStoreBuilder;
pub use store::SqliteStore;
