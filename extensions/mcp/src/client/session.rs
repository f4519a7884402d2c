//! A server over time: its connection is opened again when it has died, and its list is read whole.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};
use tokio::time::timeout;
use tool_runtime::Cancel;
use tool_schema::text::escape_truncated;

use super::connection::{Connection, Request};
use super::error::{ClientError, ClientErrorKind};
use super::handshake;
use super::lock::lock;
use super::settings::Settings;
use super::transport::failure::Failure;
use super::transport::target::Target;

const MAX_PAGES: usize = 10_000;

pub(super) struct Session {
    target: Target,
    pub(super) settings: Arc<Settings>,
    latest: Mutex<Arc<Connection>>,
    /// Held while the server is started again. It has the last failure to do so, and its time.
    restart: tokio::sync::Mutex<Option<(Instant, ClientError)>>,
    /// The tools of the last list by name, and which version of the list that was.
    listed: Mutex<(u64, HashMap<String, Arc<Value>>)>,
    closed: Cancel,
}

impl Session {
    pub(super) async fn open(
        target: Target,
        settings: Settings,
    ) -> Result<(Self, Option<String>), ClientError> {
        let settings = Arc::new(settings);
        let (connection, warning) = Box::pin(handshake::first(&target, &settings)).await?;
        let session = Self {
            target,
            settings,
            latest: Mutex::new(Arc::new(connection)),
            restart: None.into(),
            listed: Mutex::default(),
            closed: Cancel::new(),
        };
        Ok((session, warning))
    }

    pub(super) fn latest(&self) -> Arc<Connection> {
        Arc::clone(&lock(&self.latest))
    }

    /// Does `work` on a live connection. Only work that never reached a server is done a second time.
    pub(super) async fn with_connection<T, F>(
        &self,
        work: impl Fn(Arc<Connection>) -> F,
    ) -> Result<T, ClientError>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        let mut is_retry = false;
        loop {
            match work(self.live().await?).await {
                Err(Failure::Stale(_)) if !is_retry => is_retry = true,
                done => return done.map_err(Failure::into_error),
            }
        }
    }

    async fn live(&self) -> Result<Arc<Connection>, ClientError> {
        tokio::select! {
            biased;
            () = self.closed.cancelled() => {
                Err(ClientError::new(ClientErrorKind::Unavailable, "the client was closed"))
            }
            connection = self.restart_if_over() => connection,
        }
    }

    async fn restart_if_over(&self) -> Result<Arc<Connection>, ClientError> {
        let wanted = Instant::now();
        let mut failure = self.restart.lock().await;
        let latest = self.latest();
        if !latest.is_over() {
            return Ok(latest);
        }
        // Calls that waited for one attempt share its failure, or each would wait for all before it.
        if let Some((_, error)) = failure.as_ref().filter(|(at, _)| *at > wanted) {
            return Err(error.clone());
        }
        tracing::info!("an MCP server has gone, and is started or connected to again");
        if !latest.transport.is_http() {
            latest.transport.close().await;
        }
        let opening = handshake::open(&self.target, &self.settings, latest.is_stateless());
        match Box::pin(opening).await {
            Ok(connection) => {
                let connection = Arc::new(connection);
                *lock(&self.latest) = Arc::clone(&connection);
                Ok(connection)
            }
            Err(error) => {
                // However the handshake failed, the caller's own request was not sent.
                let kind = match error.kind() {
                    ClientErrorKind::Unauthorized => ClientErrorKind::Unauthorized,
                    _ => ClientErrorKind::Unavailable,
                };
                let error = error.with_kind(kind);
                *failure = Some((Instant::now(), error.clone()));
                Err(error)
            }
        }
    }

    pub(super) async fn close(&self) {
        self.closed.cancel();
        let _no_restart = self.restart.lock().await;
        self.latest().transport.close().await;
    }

    pub(super) async fn list(&self, connection: &Connection) -> Result<Vec<Value>, Failure> {
        let (version, limit) = (
            connection.router().list_version(),
            self.settings.max_duration,
        );
        let tools = timeout(limit, self.read_pages(connection))
            .await
            .map_err(|_| {
                let message = format!("the server's list of tools did not end within {limit:?}");
                ClientError::new(ClientErrorKind::Timeout, message)
            })??;
        let named =
            |tool: &Value| Some((tool["name"].as_str()?.to_owned(), Arc::new(tool.clone())));
        *lock(&self.listed) = (version, tools.iter().filter_map(named).collect());
        Ok(tools)
    }

    /// A tool as the last list had it.
    pub(super) fn listed(&self, name: &str) -> Option<Arc<Value>> {
        lock(&self.listed).1.get(name).cloned()
    }

    /// Whether the last list came from this connection, which has announced no change since.
    pub(super) fn is_list_current(&self, connection: &Connection) -> bool {
        lock(&self.listed).0 == connection.router().list_version()
    }

    async fn read_pages(&self, connection: &Connection) -> Result<Vec<Value>, Failure> {
        let request = Request::new("tools/list", self.settings.timeout);
        let (mut tools, mut cursors, mut params, mut bytes) =
            (Vec::new(), HashSet::new(), json!({}), 0);
        loop {
            let page = connection.request(&request, params).await;
            let mut page = page.map_err(|failure| match failure {
                Failure::Final(error) => error.refused("`tools/list`").into(),
                stale => stale,
            })?;
            bytes += page.to_string().len();
            if bytes > self.settings.max_bytes {
                return Err(ClientError::too_large(self.settings.max_bytes).into());
            }
            let Some(Value::Array(listed)) = page.get_mut("tools") else {
                return Err(ClientError::protocol(
                    "the server's answer to `tools/list` has no `tools` array",
                )
                .into());
            };
            tools.append(listed);
            let Some(cursor) = page["nextCursor"].as_str() else {
                return Ok(tools);
            };
            if !cursors.insert(cursor.to_owned()) || cursors.len() > MAX_PAGES {
                let cursor = escape_truncated(&self.settings.secrets.redact(cursor), 60);
                let page = cursors.len();
                let message = format!(
                    "the server's list of tools never ends: page {page} gave the cursor \"{cursor}\""
                );
                return Err(ClientError::protocol(message).into());
            }
            params = json!({"cursor": cursor});
        }
    }
}
