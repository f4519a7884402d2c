//! The `Store` implementation: one script that reads, and one that compares and swaps.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use redis::Cmd;
use tool_runtime::store::{Store, StoreFuture};

use crate::connection::Connection;

/// Redis refuses an expiry that overflows its clock.
const MAX_TTL: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// Both scripts start with this. A primary that became a replica still answers reads, from data
/// that may be stale, so a script that writes nothing finds out by a `SET` that cannot apply.
const READ: &str = "
local record = redis.call('GET', KEYS[1])
local function unless_replica(answer)
  local probe = redis.pcall('SET', KEYS[1], '', 'PX', 1, record and 'NX' or 'XX')
  if type(probe) == 'table' and probe.err and probe.err:find('READONLY') then return probe end
  return answer
end";

const GET: &str = "
return unless_replica(record)";

/// Each record is passed as a presence flag and its bytes, since an empty record is not a missing one.
const COMPARE_AND_SWAP: &str = "
if record ~= (ARGV[1] == '1' and ARGV[2]) then return unless_replica(0) end
if ARGV[3] == '1' then redis.call('SET', KEYS[1], ARGV[4], 'PX', ARGV[5]) else redis.call('DEL', KEYS[1]) end
return 1";

/// Records in one Redis server. It reconnects by itself, and its clones share one connection.
///
/// ```no_run
/// use tool_redis::RedisStore;
/// use tool_runtime::Registry;
/// # async fn example() -> Result<(), tool_runtime::store::StoreError> {
///
/// let store = RedisStore::connect("redis://127.0.0.1").await?;
/// let registry = Registry::builder()
///     .scope(|user: &String| user.clone())
///     .store(store)
///     .build()?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct RedisStore {
    pub(crate) connection: Arc<Connection>,
    pub(crate) prefix: String,
}

impl RedisStore {
    fn eval(&self, script: &str, key: &str) -> Cmd {
        let mut command = redis::cmd("EVAL");
        let key = format!("{}{key}", self.prefix);
        command.arg([READ, script].concat()).arg(1).arg(key);
        command
    }
}

// A command that fails is sent once more, on a new connection. One that timed out is not, since its
// caller has waited long enough.
impl Store for RedisStore {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let command = self.eval(GET, key);
            Ok(match self.connection.send(&command).await {
                Err(error) if !error.is_timeout() => self.connection.send(&command).await?,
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
            let mut command = self.eval(COMPARE_AND_SWAP, key);
            for record in [expected, new] {
                command
                    .arg(record.is_some())
                    .arg(record.unwrap_or_default());
            }
            command.arg(ttl.min(MAX_TTL).as_millis().max(1).to_string());
            match self.connection.send(&command).await {
                Err(error) if !error.is_timeout() => {
                    let swapped = self.connection.send(&command).await?;
                    // Unless the server refused the first attempt, that may be what the second met.
                    if swapped || error.code().is_some() {
                        Ok(swapped)
                    } else {
                        Err(error.into())
                    }
                }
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
