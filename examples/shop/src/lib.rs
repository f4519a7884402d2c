//! The tools of a shop's support desk, on SQLite.

mod db;
mod error;
mod tools;

use std::time::Duration;

use tool_runtime::{BuildError, Registry, ToolContext};

pub use db::Db;
pub use tools::all_tools;

/// Who is calling, and on which data. A model can choose neither.
#[derive(Clone, ToolContext)]
pub struct Session {
    db: Db,
    clerk: Clerk,
}

/// The signed-in member of staff.
#[derive(Clone)]
pub(crate) struct Clerk(String);

impl Session {
    /// A session of the clerk with this login.
    pub fn new(db: Db, clerk: impl Into<String>) -> Self {
        Self {
            db,
            clerk: Clerk(clerk.into()),
        }
    }
}

/// The shop's tools, ready to be called.
pub fn registry() -> Result<Registry<Session>, BuildError> {
    Registry::builder()
        .tools(all_tools())
        .scope(|session| session.clerk.0.clone())
        .timeout(Duration::from_secs(30))
        .build()
}
