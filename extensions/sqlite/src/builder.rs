//! The settings, and opening the file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tool_runtime::store::StoreError;

use crate::store::SqliteStore;
use crate::worker::Worker;

/// SQLite counts its wait for a lock in milliseconds, in an `i32`.
const MAX_TIMEOUT: Duration = Duration::from_millis(i32::MAX as u64);

/// The settings of a [`SqliteStore`]. [`SqliteStore::builder`] makes one.
///
/// ```
/// # use std::time::Duration;
/// # use tool_sqlite::SqliteStore;
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("shop.db");
/// # pollster::block_on(async {
/// let store = SqliteStore::builder(&file)
///     .prefix("shop:")
///     .timeout(Duration::from_secs(2))
///     .open()
///     .await?;
/// assert!(file.exists());
/// # Ok::<(), tool_runtime::store::StoreError>(()) }).unwrap();
/// ```
#[derive(Clone, Debug)]
#[must_use = "there is no store until `open` is awaited"]
pub struct SqliteStoreBuilder {
    path: PathBuf,
    prefix: String,
    timeout: Duration,
}

impl SqliteStore {
    /// Opens a file with the default settings. It is short for `builder(path).open()`.
    ///
    /// # Errors
    /// As [`SqliteStoreBuilder::open`].
    pub async fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        Self::builder(path).open().await
    }

    /// Starts to set up a store in the database file at `path`, which may hold other tables.
    pub fn builder(path: impl AsRef<Path>) -> SqliteStoreBuilder {
        SqliteStoreBuilder {
            path: path.as_ref().to_owned(),
            prefix: String::new(),
            timeout: Duration::from_secs(5),
        }
    }
}

impl SqliteStoreBuilder {
    /// Starts every key with `prefix`. Give each application that uses the file its own.
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.prefix = prefix.into();
        self
    }

    /// How long opening, and each read or write, may take, with any wait for a lock. Default: 5 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.min(MAX_TIMEOUT);
        self
    }

    /// Opens the file, and creates it and the store's tables if they are missing.
    ///
    /// # Errors
    /// If the file cannot be written, is not a database, stays locked, or has the tables of a later
    /// release. A database in memory is refused too, since it would forget its records.
    pub async fn open(self) -> Result<SqliteStore, StoreError> {
        let worker = Worker::start(self.path.clone(), self.timeout)
            .await
            .map_err(|error| format!("cannot open the store in {:?}: {error}", self.path))?;
        Ok(SqliteStore {
            worker,
            prefix: self.prefix,
        })
    }
}
