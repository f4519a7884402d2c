//! The `Store` implementation, which hands each request to the worker.

use std::fmt;
use std::time::Duration;

use tool_runtime::store::{Store, StoreFuture};

use crate::worker::Worker;

/// Records in one SQLite file. A change is on disk before it is reported as made.
///
/// Its clones share one connection and one thread, which ends after the last clone is dropped.
///
/// ```
/// use tool_runtime::Registry;
/// use tool_sqlite::SqliteStore;
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("shop.db");
/// # pollster::block_on(async {
///
/// let store = SqliteStore::open(&file).await?;
/// let registry = Registry::builder()
///     .scope(|user: &String| user.clone())
///     .store(store)
///     .build()?;
/// # Ok::<(), tool_runtime::store::StoreError>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct SqliteStore {
    pub(crate) worker: Worker,
    pub(crate) prefix: String,
}

impl SqliteStore {
    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }
}

impl Store for SqliteStore {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        let key = self.key(key);
        Box::pin(self.worker.run(move |database| database.get(&key)))
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        let key = self.key(key);
        let (expected, new) = (expected.map(<[u8]>::to_vec), new.map(<[u8]>::to_vec));
        Box::pin(self.worker.run(move |database| {
            database.compare_and_swap(&key, expected.as_deref(), new.as_deref(), ttl)
        }))
    }
}

impl fmt::Debug for SqliteStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SqliteStore")
            .field("prefix", &self.prefix)
            .finish_non_exhaustive()
    }
}
