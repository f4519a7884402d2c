//! Refuses a server that cannot keep the records.

use std::collections::HashMap;

use redis::aio::MultiplexedConnection;
use redis::{ErrorKind, FromRedisValue, InfoDict, RedisResult, Value};

/// What a server says of itself. A fact that it withholds is not held against it.
struct Facts {
    mode: Option<String>,
    role: Option<String>,
    eviction_policy: Option<String>,
}

pub(crate) async fn check_server(connection: &mut MultiplexedConnection) -> RedisResult<()> {
    let facts = match ask(connection, "INFO").await? {
        Some(info) => Facts::from_info(&info),
        // An access list can forbid `INFO`, but not `HELLO`.
        None => Facts::from_hello(&ask(connection, "HELLO").await?.unwrap_or_default()),
    };
    match facts.objection() {
        Some(why) => Err((ErrorKind::InvalidClientConfig, "unsuitable server", why).into()),
        None => Ok(()),
    }
}

/// `None` if the server answers with an error.
async fn ask<T: FromRedisValue>(
    connection: &mut MultiplexedConnection,
    command: &str,
) -> RedisResult<Option<T>> {
    match redis::cmd(command).query_async(connection).await {
        Err(error) if error.code().is_some() => Ok(None),
        result => result.map(Some),
    }
}

impl Facts {
    fn from_info(info: &InfoDict) -> Self {
        let has_limit = info.get::<u64>("maxmemory").is_some_and(|bytes| bytes > 0);
        Self {
            // Valkey has renamed this field.
            mode: info.get("redis_mode").or_else(|| info.get("server_mode")),
            role: info.get("role"),
            eviction_policy: info.get("maxmemory_policy").filter(|_| has_limit),
        }
    }

    fn from_hello(hello: &HashMap<String, Value>) -> Self {
        let text = |name| String::from_redis_value_ref(hello.get(name)?).ok();
        Self {
            mode: text("mode"),
            role: text("role"),
            eviction_policy: None,
        }
    }

    fn objection(&self) -> Option<String> {
        if let Some(mode @ ("cluster" | "sentinel")) = self.mode.as_deref() {
            return Some(format!(
                "this Redis is a {mode} node; give the address of a standalone primary"
            ));
        }
        if let Some("slave" | "replica") = self.role.as_deref() {
            return Some("this Redis is a replica; give the address of its primary".to_owned());
        }
        let policy = self.eviction_policy.as_ref()?;
        (policy != "noeviction").then(|| {
            format!(
                "this Redis evicts keys ({policy}), so a write could run twice; set `maxmemory-policy noeviction`"
            )
        })
    }
}
