use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use crate::platform::BoxFuture;

/// Why a store could not answer. The model is told only that the tool is unavailable.
pub type StoreError = Box<dyn Error + Send + Sync>;

/// What a [`Store`]'s methods return: write `Box::pin(async move { .. })`.
pub type StoreFuture<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

/// A key-value store with expiry and compare-and-swap, in which a registry keeps pending approvals and idempotency
/// records.
///
/// Give one to [`RegistryBuilder::store`](crate::RegistryBuilder::store). [Stores](crate::manual::stores) lists those
/// that exist. If you write your own, test it with [`check_contract`](super::check_contract), and keep two more rules:
///
/// - A record must stay until it expires or is replaced. When there is no room, return an error, and never evict.
/// - When the backend does not answer, return an error rather than wait for ever.
///
/// This store wraps another, so that several applications can share it:
///
/// ```
/// use std::time::Duration;
/// use tool_runtime::store::{MemoryStore, Store, StoreFuture, check_contract};
///
/// struct Prefixed<S>(&'static str, S);
///
/// impl<S: Store> Store for Prefixed<S> {
///     fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
///         Box::pin(async move { self.1.get(&format!("{}{key}", self.0)).await })
///     }
///
///     fn compare_and_swap<'a>(
///         &'a self,
///         key: &'a str,
///         expected: Option<&'a [u8]>,
///         new: Option<&'a [u8]>,
///         ttl: Duration,
///     ) -> StoreFuture<'a, bool> {
///         let key = format!("{}{key}", self.0);
///         Box::pin(async move { self.1.compare_and_swap(&key, expected, new, ttl).await })
///     }
/// }
///
/// # pollster::block_on(async {
/// check_contract(&Prefixed("shop:", MemoryStore::default())).await.unwrap();
/// # });
/// ```
pub trait Store: Send + Sync {
    /// The record under `key`, unless it has expired.
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>>;

    /// If the record under `key` equals `expected`, replaces it with `new`, in one atomic step. Returns whether it did.
    ///
    /// The new record expires after `ttl`. `None` stands for no record: an `expected` of `None` matches only a key that
    /// is free, and a `new` of `None` deletes the record.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tool_runtime::store::{MemoryStore, Store, StoreError};
    /// # pollster::block_on(async {
    /// let (store, ttl) = (MemoryStore::default(), Duration::from_secs(60));
    /// assert!(store.compare_and_swap("lock", None, Some(b"first"), ttl).await?);
    /// assert!(!store.compare_and_swap("lock", None, Some(b"second"), ttl).await?);
    /// assert_eq!(store.get("lock").await?.unwrap(), b"first");
    /// # Ok::<(), StoreError>(()) }).unwrap();
    /// ```
    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool>;
}

impl<S: Store + ?Sized> Store for Arc<S> {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        (**self).get(key)
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        (**self).compare_and_swap(key, expected, new, ttl)
    }
}
