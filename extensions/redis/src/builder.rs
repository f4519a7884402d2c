//! The settings, and the first connection.

use std::fmt;
use std::time::Duration;

use redis::InfoDict;
use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use tool_runtime::store::StoreError;

use crate::store::RedisStore;

/// The settings of a [`RedisStore`]. [`RedisStore::builder`] makes one.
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

    /// Connects, and checks that the server does not evict keys.
    ///
    /// # Errors
    /// If the server cannot be reached, or is set to evict keys: a lost record could repeat a write.
    pub async fn connect(self) -> Result<RedisStore, StoreError> {
        // Retries are off so that a call is refused at once. The next call reconnects.
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(self.timeout))
            .set_response_timeout(Some(self.timeout));
        let client = redis::Client::open(self.url)?;
        let mut connection = ConnectionManager::new_with_config(client, config).await?;
        if let Some(policy) = eviction_policy(&mut connection).await {
            return Err(format!(
                "this Redis evicts keys ({policy}), so a write could run twice; set `maxmemory-policy noeviction`"
            )
            .into());
        }
        Ok(RedisStore {
            connection,
            prefix: self.prefix,
        })
    }
}

/// `None` if the server evicts nothing, or forbids `INFO`, so that we cannot tell.
async fn eviction_policy(connection: &mut ConnectionManager) -> Option<String> {
    let info: InfoDict = redis::cmd("INFO")
        .arg("memory")
        .query_async(connection)
        .await
        .ok()?;
    let (limit, policy): (u64, String) = (info.get("maxmemory")?, info.get("maxmemory_policy")?);
    (limit > 0 && policy != "noeviction").then_some(policy)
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
