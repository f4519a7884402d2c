//! The `Store` implementation: `GET`, and a compare-and-swap script.

use std::fmt;
use std::time::Duration;

use redis::aio::ConnectionManager;
use redis::{Cmd, FromRedisValue, RedisError};
use tool_runtime::store::{Store, StoreFuture};

/// Redis refuses an expiry that overflows its clock.
const MAX_TTL: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// Each record is passed as a presence flag and its bytes, since an empty record is not a missing one.
const COMPARE_AND_SWAP: &str = "
local expected = ARGV[1] == '1' and ARGV[2]
if redis.call('GET', KEYS[1]) ~= expected then return 0 end
if ARGV[3] == '1' then redis.call('SET', KEYS[1], ARGV[4], 'PX', ARGV[5]) else redis.call('DEL', KEYS[1]) end
return 1";

/// Records in one Redis server. It reconnects by itself, and its clones share one connection.
#[derive(Clone)]
pub struct RedisStore {
    pub(crate) connection: ConnectionManager,
    pub(crate) prefix: String,
}

impl RedisStore {
    async fn send<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, RedisError> {
        command.query_async(&mut self.connection.clone()).await
    }

    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }
}

/// The manager learns that its connection is dead only by failing on it, and then makes a new one.
fn is_disconnected(error: &RedisError) -> bool {
    (error.is_io_error() || error.is_unrecoverable_error()) && !error.is_timeout()
}

impl Store for RedisStore {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let command = Cmd::get(self.key(key));
            Ok(match self.send(&command).await {
                Err(error) if is_disconnected(&error) => self.send(&command).await?,
                result => result?,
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
            command.arg(ttl.min(MAX_TTL).as_millis().max(1).to_string());
            match self.send(&command).await {
                // A mismatch on the retry is an error, since the first attempt may have been applied.
                Err(error) if is_disconnected(&error) => self
                    .send::<bool>(&command)
                    .await?
                    .then_some(true)
                    .ok_or(error.into()),
                result => Ok(result?),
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
