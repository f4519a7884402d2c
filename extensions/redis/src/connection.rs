//! The shared connection, and when it is replaced.
//!
//! The `redis` crate's `ConnectionManager` reconnects only when the socket closes. After a failover
//! the socket may stay open, to a server that is now a replica or that no longer answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, RedisResult};
use tokio::sync::Mutex;

use crate::server::check_server;

pub(crate) struct Connection {
    client: Client,
    timeout: Duration,
    current: Mutex<Arc<Socket>>,
}

struct Socket {
    commands: MultiplexedConnection,
    /// Any error sets this, since servers and proxies have many ways to say that the primary has moved.
    failed: AtomicBool,
}

impl Connection {
    pub(crate) async fn open(client: Client, timeout: Duration) -> RedisResult<Self> {
        let socket = within(timeout, connect(&client, timeout)).await?;
        Ok(Self {
            client,
            timeout,
            current: Mutex::new(socket),
        })
    }

    pub(crate) async fn send<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        let socket = self.socket().await?;
        let result = command.query_async(&mut socket.commands.clone()).await;
        if result.is_err() {
            socket.failed.store(true, Ordering::Relaxed);
        }
        result
    }

    async fn socket(&self) -> RedisResult<Arc<Socket>> {
        let mut old = None;
        let renewed = within(self.timeout, async {
            let mut current = self.current.lock().await;
            if current.failed.load(Ordering::Relaxed) {
                old = Some(current.clone());
                *current = connect(&self.client, self.timeout).await?;
            }
            Ok(current.clone())
        });
        match renewed.await {
            // A stalled server will still run what it was sent, so the release of a claim that
            // timed out must queue behind that claim.
            Err(error) if error.is_timeout() => old.ok_or(error),
            result => result,
        }
    }
}

/// Each new socket is checked, since the address may lead to another server than before.
async fn connect(client: &Client, timeout: Duration) -> RedisResult<Arc<Socket>> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(timeout))
        .set_response_timeout(Some(timeout));
    let mut commands = client
        .get_multiplexed_async_connection_with_config(&config)
        .await?;
    check_server(&mut commands).await?;
    Ok(Arc::new(Socket {
        commands,
        failed: AtomicBool::new(false),
    }))
}

async fn within<T>(
    timeout: Duration,
    work: impl Future<Output = RedisResult<T>>,
) -> RedisResult<T> {
    tokio::time::timeout(timeout, work)
        .await
        .map_err(std::io::Error::from)?
}
