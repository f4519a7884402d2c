//! The tools of a shop's support desk, on SQLite.

mod db;
mod error;
mod session;
mod tools;

use std::time::Duration;

use tool_runtime::{BuildError, Registry};

pub use db::Db;
pub use session::Session;
pub use tools::all_tools;

/// The shop's tools, ready to be called.
pub fn registry() -> Result<Registry<Session>, BuildError> {
    Registry::builder()
        .tools(all_tools())
        .scope(|session| session.clerk.0.clone())
        .timeout(Duration::from_secs(30))
        .build()
}
