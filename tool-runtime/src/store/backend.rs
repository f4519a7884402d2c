use std::error::Error;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

/// Why a store could not answer. The model is told only that the tool is unavailable.
pub type StoreError = Box<dyn Error + Send + Sync>;

/// What a [`Store`]'s methods return: write `Box::pin(async move { .. })`.
pub type StoreFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T, StoreError>> + Send + 'a>>;

/// Bytes under keys, with expiry and compare-and-swap.
///
/// A record must stay until it expires or is swapped out: when there is no room, fail, and never
/// evict. Fail too, and do not wait for ever, when the backend does not answer.
pub trait Store: Send + Sync {
    /// The record under `key`, unless it has expired.
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>>;

    /// In one atomic step: if the record under `key` is `expected`, replaces it with `new`, which
    /// expires after `ttl`. `None` stands for no record. Says whether it did.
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
