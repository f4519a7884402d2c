//! A database file in a folder of its own.

use std::path::PathBuf;
use std::time::Duration;

use pollster::block_on;
use rusqlite::Connection;
use rusqlite::types::FromSql;
use tempfile::TempDir;
use tool_runtime::store::{Store, StoreError};
use tool_sqlite::SqliteStore;

/// No test waits this long, even on a busy machine.
pub(crate) const LONG: Duration = Duration::from_secs(600);
pub(crate) const JOURNAL_MODES: [&str; 2] = ["delete", "wal"];

pub(crate) struct File(TempDir);

impl File {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with_journal_mode(mode: &str) -> Self {
        let file = Self::new();
        let set: String = file.query(&format!("PRAGMA journal_mode = {mode}"));
        assert_eq!(set, mode);
        file
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.path().join("app.db")
    }

    pub(crate) fn store(&self) -> SqliteStore {
        block_on(SqliteStore::builder(self.path()).timeout(LONG).open()).unwrap()
    }

    /// Runs `sql` on a connection of the application's own, and gives that connection.
    pub(crate) fn execute(&self, sql: &str) -> Connection {
        let connection = Connection::open(self.path()).unwrap();
        connection.busy_timeout(LONG).unwrap();
        connection.execute_batch(sql).unwrap();
        connection
    }

    pub(crate) fn query<T: FromSql>(&self, sql: &str) -> T {
        let connection = self.execute("");
        connection.query_row(sql, [], |row| row.get(0)).unwrap()
    }
}

pub(crate) fn insert(store: &SqliteStore, key: &str) -> Result<bool, StoreError> {
    block_on(store.compare_and_swap(key, None, Some(b"record"), LONG))
}

pub(crate) fn has(store: &SqliteStore, key: &str) -> bool {
    block_on(store.get(key)).unwrap().is_some()
}
