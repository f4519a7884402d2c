//! The tools of a shop's support desk, on SQLite.

mod db;
mod error;
mod session;
mod tools;

use std::path::Path;
use std::time::Duration;

use tool_runtime::Registry;
use tool_sqlite::SqliteStore;

pub use db::Db;
pub use session::Session;
pub use tools::all_tools;

/// The shop's tools, ready to be called.
///
/// With a file, which may be the [`Db`]'s own, approvals and run-once records survive a restart.
pub async fn registry(file: Option<&Path>) -> anyhow::Result<Registry<Session>> {
    let mut builder = Registry::builder()
        .tools(all_tools())
        .scope(|session| session.clerk.0.clone())
        .timeout(Duration::from_secs(30));
    if let Some(file) = file {
        let store = SqliteStore::open(file).await;
        builder = builder.store(store.map_err(anyhow::Error::from_boxed)?);
    }
    Ok(builder.build()?)
}
