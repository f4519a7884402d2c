//! The tables and their SQL. Everything here blocks.

use std::path::Path;
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, MAIN_DB, OptionalExtension, TransactionBehavior};
use tool_runtime::store::StoreError;

/// The layout that this release writes. Later releases must go on reading it.
const VERSION: i64 = 1;

/// The version has a table because `PRAGMA user_version` belongs to the application. The expiry
/// comes before the record so that SQLite finds it without reading a large record's pages.
const TABLES: &str = "
CREATE TABLE tool_runtime_layout (version INTEGER NOT NULL);
CREATE TABLE tool_runtime_records (
    key           TEXT NOT NULL PRIMARY KEY,
    expires_at_ms INTEGER NOT NULL,
    record        BLOB NOT NULL
);
CREATE INDEX tool_runtime_records_by_expiry ON tool_runtime_records (expires_at_ms);";

/// A write adds at most one record, so a small batch keeps up, and a backlog delays no call for long.
const EXPIRED_BATCH: i64 = 100;

pub(crate) struct Database(Connection);

impl Database {
    pub(crate) fn open(path: &Path, timeout: Duration) -> Result<Self, StoreError> {
        let mut connection = Connection::open(path)?;
        if connection.path() == Some("") {
            return Err("it is not a file, so a restart would lose its records".into());
        }
        if connection.is_readonly(MAIN_DB)? {
            return Err("it is read-only".into());
        }
        connection.busy_timeout(timeout)?;
        // With less than EXTRA, a power cut can bring back a deleted journal and undo a commit, and
        // macOS flushes the drive only with `fullfsync`. Both settings affect only this connection.
        // The journal mode is kept in the file, so it is left to the application.
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;

        let transaction = connection.transaction_with_behavior(TransactionBehavior::Exclusive)?;
        // `table_exists` would answer from the schema that was cached before the lock was taken.
        let layout = "SELECT 1 FROM sqlite_schema WHERE name = 'tool_runtime_layout'";
        if !transaction.prepare(layout)?.exists([])? {
            transaction.execute_batch(TABLES)?;
            transaction.execute("INSERT INTO tool_runtime_layout VALUES (?1)", [VERSION])?;
        }
        check_version(&transaction)?;
        remove_expired(&transaction)?;
        transaction.commit()?;
        Ok(Self(connection))
    }

    pub(crate) fn set_busy_timeout(&self, timeout: Duration) -> Result<(), StoreError> {
        Ok(self.0.busy_timeout(timeout)?)
    }

    pub(crate) fn get(&mut self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let transaction = self.0.transaction()?;
        check_version(&transaction)?;
        Ok(live_record(&transaction, key)?)
    }

    pub(crate) fn compare_and_swap(
        &mut self,
        key: &str,
        expected: Option<&[u8]>,
        new: Option<&[u8]>,
        ttl: Duration,
    ) -> Result<bool, StoreError> {
        // An immediate transaction would wait for readers at its commit, after the caller's deadline.
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Exclusive)?;
        check_version(&transaction)?;
        if live_record(&transaction, key)?.as_deref() != expected {
            return Ok(false);
        }
        remove_expired(&transaction)?;
        match new {
            Some(record) => transaction.execute(
                "REPLACE INTO tool_runtime_records VALUES (?1, ?2, ?3)",
                (key, now_ms(ttl), record),
            ),
            None => transaction.execute("DELETE FROM tool_runtime_records WHERE key = ?1", [key]),
        }?;
        transaction.commit()?;
        Ok(true)
    }
}

/// Every transaction checks, since a later release may upgrade the file while this one has it open.
fn check_version(connection: &Connection) -> Result<(), StoreError> {
    let version: i64 =
        connection.query_row("SELECT version FROM tool_runtime_layout", [], |row| {
            row.get(0)
        })?;
    if version != VERSION {
        return Err(format!(
            "the store's tables have layout version {version}, and this release reads {VERSION}"
        )
        .into());
    }
    Ok(())
}

fn live_record(connection: &Connection, key: &str) -> rusqlite::Result<Option<Vec<u8>>> {
    connection
        .query_row(
            "SELECT record FROM tool_runtime_records WHERE key = ?1 AND expires_at_ms > ?2",
            (key, now_ms(Duration::ZERO)),
            |row| row.get(0),
        )
        .optional()
}

fn remove_expired(connection: &Connection) -> rusqlite::Result<usize> {
    connection.execute(
        "DELETE FROM tool_runtime_records WHERE rowid IN
            (SELECT rowid FROM tool_runtime_records WHERE expires_at_ms <= ?1 LIMIT ?2)",
        (now_ms(Duration::ZERO), EXPIRED_BATCH),
    )
}

/// Milliseconds since 1970, `ahead` from now. Only the wall clock lasts across a restart.
fn now_ms(ahead: Duration) -> i64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    i64::try_from(now.saturating_add(ahead).as_millis()).unwrap_or(i64::MAX)
}
