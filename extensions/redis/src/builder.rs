//! The settings, and the first connection.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tool_runtime::store::StoreError;

use crate::connection::Connection;
use crate::store::RedisStore;

/// The settings of a [`RedisStore`]. [`RedisStore::builder`] makes one.
///
/// ```no_run
/// # use std::time::Duration;
/// # use tool_redis::RedisStore;
/// # async fn example() -> Result<(), tool_runtime::store::StoreError> {
/// let store = RedisStore::builder("redis://127.0.0.1")
///     .prefix("shop:")
///     .timeout(Duration::from_secs(1))
///     .connect()
///     .await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use = "there is no store until `connect` is awaited"]
pub struct RedisStoreBuilder {
    url: String,
    prefix: String,
    timeout: Duration,
}

impl RedisStore {
    /// Connects with the default settings. It is short for `builder(url).connect()`.
    ///
    /// # Errors
    /// As [`RedisStoreBuilder::connect`].
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        Self::builder(url).connect().await
    }

    /// Starts to set up a store at an address such as `redis://:password@host:6379/0`.
    pub fn builder(url: &str) -> RedisStoreBuilder {
        RedisStoreBuilder {
            url: url.to_owned(),
            prefix: "tool-runtime:".to_owned(),
            timeout: Duration::from_secs(3),
        }
    }
}

impl RedisStoreBuilder {
    /// Starts every key with `prefix`, in place of `tool-runtime:`. Give each application its own.
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.prefix = prefix.into();
        self
    }

    /// How long connecting, and each command, may take. Default: 3 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Connects, and checks that the server can keep the records.
    ///
    /// # Errors
    /// If the server cannot be reached, is a replica, a cluster node or a sentinel, or is set to
    /// evict keys: a lost record could repeat a write.
    pub async fn connect(self) -> Result<RedisStore, StoreError> {
        let client = redis::Client::open(self.url)?;
        Ok(RedisStore {
            connection: Arc::new(Connection::open(client, self.timeout).await?),
            prefix: self.prefix,
        })
    }
}

// The address may hold a password.
impl fmt::Debug for RedisStoreBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStoreBuilder")
            .field("prefix", &self.prefix)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
