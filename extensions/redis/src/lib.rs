//! A [`Store`] on Redis, so that all of a service's replicas share confirmations and run-once records.
//!
//! ```no_run
//! # async fn example(tools: tool_runtime::Tools<String>) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
//! use tool_redis::RedisStore;
//! use tool_runtime::Registry;
//!
//! let registry = Registry::builder()
//!     .tools(tools)
//!     .scope(|user: &String| user.clone())
//!     .store(RedisStore::connect("redis://127.0.0.1").await?.prefix("shop:"))
//!     .build()?;
//! # Ok(()) }
//! ```
//!
//! It runs under tokio. For TLS, turn on one of the `redis` crate's TLS features and use a
//! `rediss://` address. Redis must keep what it is given: see the guards page of the manual.

use std::fmt;
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Cmd, FromRedisValue, InfoDict, RedisError};
use tool_runtime::store::{Store, StoreError, StoreFuture};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3);
/// Redis refuses an expiry that overflows its clock.
const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// Each record comes as a flag and its bytes, since an empty record is not the same as none.
const COMPARE_AND_SWAP: &str = "
local expected = ARGV[1] == '1' and ARGV[2]
if redis.call('GET', KEYS[1]) ~= expected then return 0 end
if ARGV[3] == '1' then redis.call('SET', KEYS[1], ARGV[4], 'PX', ARGV[5]) else redis.call('DEL', KEYS[1]) end
return 1";

/// Records in one Redis server. It reconnects by itself, and its clones share one connection.
#[derive(Clone)]
pub struct RedisStore {
    connection: ConnectionManager,
    prefix: String,
}

impl RedisStore {
    /// Connects to an address such as `redis://:password@host:6379/0`. A command may take 3 seconds.
    ///
    /// # Errors
    /// If the server cannot be reached, or is set to evict keys: a lost record could repeat a write.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        Self::connect_with_timeout(url, DEFAULT_TIMEOUT).await
    }

    /// As [`connect`](Self::connect), with another limit on connecting and on each command.
    ///
    /// # Errors
    /// As [`connect`](Self::connect).
    pub async fn connect_with_timeout(url: &str, timeout: Duration) -> Result<Self, StoreError> {
        // No backing off: a call should be refused at once, and the next one tries again.
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(timeout))
            .set_response_timeout(Some(timeout));
        let connection =
            ConnectionManager::new_with_config(redis::Client::open(url)?, config).await?;
        let store = Self {
            connection,
            prefix: "tool-runtime:".into(),
        };
        // Some hosts forbid INFO, and then we cannot tell.
        if let Ok(info) = store
            .send::<InfoDict>(redis::cmd("INFO").arg("memory"))
            .await
            && info.get::<u64>("maxmemory").is_some_and(|limit| limit > 0)
            && let Some(policy) = info
                .get::<String>("maxmemory_policy")
                .filter(|policy| policy != "noeviction")
        {
            return Err(format!("this Redis evicts keys ({policy}), so a write could run twice; set `maxmemory-policy noeviction`").into());
        }
        Ok(store)
    }

    /// Starts every key with `prefix`, in place of `tool-runtime:`. Give each application its own.
    #[must_use]
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.prefix = prefix.into();
        self
    }

    async fn send<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, RedisError> {
        command.query_async(&mut self.connection.clone()).await
    }

    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }
}

/// The manager learns that its connection is dead only by failing on it, and then makes a new one.
fn is_stale(error: &RedisError) -> bool {
    (error.is_io_error() || error.is_unrecoverable_error()) && !error.is_timeout()
}

impl Store for RedisStore {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let command = Cmd::get(self.key(key));
            Ok(match self.send(&command).await {
                Err(error) if is_stale(&error) => self.send(&command).await?,
                answer => answer?,
            })
        })
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let mut command = redis::cmd("EVAL");
            command.arg(COMPARE_AND_SWAP).arg(1).arg(self.key(key));
            for record in [expected, new] {
                command
                    .arg(record.is_some())
                    .arg(record.unwrap_or_default());
            }
            command.arg(ttl.min(LONGEST).as_millis().max(1).to_string());
            match self.send(&command).await {
                // A miss on the second try proves nothing: the first may have landed.
                Err(error) if is_stale(&error) => self
                    .send::<bool>(&command)
                    .await?
                    .then_some(true)
                    .ok_or(error.into()),
                answer => Ok(answer?),
            }
        })
    }
}

impl fmt::Debug for RedisStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStore")
            .field("prefix", &self.prefix)
            .finish_non_exhaustive()
    }
}
