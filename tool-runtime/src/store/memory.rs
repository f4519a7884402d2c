use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::backend::{Store, StoreError, StoreFuture};
use crate::platform::Instant;

/// The default [`Store`], which keeps its records in memory and loses them when the process ends.
///
/// When it is full it evicts nothing, and a call that needs a new record is refused as `unavailable`.
///
/// ```
/// # use std::sync::Arc;
/// # use tool_runtime::{Decision, Registry, store::MemoryStore, tool, tools};
/// # /// Delete the notes.
/// # #[tool(destructive, confirm)] fn delete_notes() {}
/// # pollster::block_on(async {
/// // Registries that share a store accept each other's approval tokens.
/// let store = Arc::new(MemoryStore::with_limits(1_000, 1 << 20));
/// let build = || Registry::builder().tools(tools![delete_notes]).single_user().store(store.clone()).build();
///
/// let held = build()?.call(&(), "delete_notes", "{}").await;
/// let done = build()?.resume(&(), held.pending().unwrap().token(), Decision::Approve).await;
/// assert_eq!(done.text(), "Done.");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
pub struct MemoryStore {
    max_records: usize,
    max_bytes: usize,
    epoch: Instant,
    state: Mutex<State>,
}

/// Times count from the store's epoch.
#[derive(Default)]
struct State {
    records: HashMap<String, (Duration, Vec<u8>)>,
    by_expiry: BTreeSet<(Duration, String)>,
    bytes: usize,
}

impl MemoryStore {
    /// A store that holds at most `max_records` unexpired records, of `max_bytes` in all.
    ///
    /// The default store holds 100,000 records and 64 MiB.
    pub fn with_limits(max_records: usize, max_bytes: usize) -> Self {
        Self {
            max_records,
            max_bytes,
            epoch: Instant::now(),
            state: Mutex::default(),
        }
    }

    /// The state, with no expired record in it.
    fn live(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let now = self.epoch.elapsed();
        while let Some((_, key)) = state
            .by_expiry
            .first()
            .filter(|(expiry, _)| *expiry <= now)
            .cloned()
        {
            state.remove(&key);
        }
        state
    }

    fn swap(
        &self,
        key: &str,
        expected: Option<&[u8]>,
        new: Option<&[u8]>,
        ttl: Duration,
    ) -> Result<bool, StoreError> {
        let mut state = self.live();
        if state.records.get(key).map(|(_, record)| &record[..]) != expected {
            return Ok(false);
        }
        let Some(new) = new else {
            state.remove(key);
            return Ok(true);
        };
        let records = state.records.len() + usize::from(expected.is_none());
        let bytes = state.bytes - expected.map_or(0, <[u8]>::len) + new.len();
        if records > self.max_records || bytes > self.max_bytes {
            return Err("the memory store is full".into());
        }
        state.remove(key);
        let expiry = self.epoch.elapsed().saturating_add(ttl);
        state.by_expiry.insert((expiry, key.to_owned()));
        state.records.insert(key.to_owned(), (expiry, new.to_vec()));
        state.bytes = bytes;
        Ok(true)
    }
}

impl State {
    fn remove(&mut self, key: &str) {
        if let Some((key, (expiry, record))) = self.records.remove_entry(key) {
            self.by_expiry.remove(&(expiry, key));
            self.bytes -= record.len();
        }
    }
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::with_limits(100_000, 64 << 20)
    }
}

impl Store for MemoryStore {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            Ok(self
                .live()
                .records
                .get(key)
                .map(|(_, record)| record.clone()))
        })
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        Box::pin(async move { self.swap(key, expected, new, ttl) })
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryStore")
            .field("records", &self.live().records.len())
            .finish_non_exhaustive()
    }
}
