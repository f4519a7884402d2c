//! A blocking MCP client on stdio, for revisions with a handshake and without.

mod connection;
mod reply;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};
use tool_runtime::Declaration;
use tool_schema::raw;

use crate::terminal::{WARNING, eprint, paint};
use connection::{Connection, Response};
pub(crate) use reply::Reply;

const WITH_HANDSHAKE: &str = "2025-11-25";
const STATELESS: &str = "2026-07-28";
/// The wait for discovery is short, since some older servers ignore a request that they do not know.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_PAGES: usize = 10_000;

/// A running server. Requests are sent one at a time.
pub(crate) struct Client {
    connection: Connection,
    stateless: bool,
    /// The timeout of one request.
    timeout: Duration,
}

impl Client {
    pub(crate) fn start(command: &str, timeout: Duration) -> anyhow::Result<Self> {
        let ready = |connection, stateless| Self {
            connection,
            stateless,
            timeout,
        };
        let mut connection = Connection::open(command)?;
        let (wait, start) = (timeout.min(PROBE_TIMEOUT), Instant::now());
        if discover(&mut connection, wait) {
            return Ok(ready(connection, true));
        }
        let unanswered = start.elapsed() >= wait;
        // Some older servers do not survive a request before the handshake, so start afresh.
        drop(connection);
        let mut connection = Connection::open(command)?;
        let params = json!({"protocolVersion": WITH_HANDSHAKE, "capabilities": {}, "clientInfo": client_info()});
        match connection.request("initialize", params, timeout)? {
            Ok(_) => {
                if unanswered {
                    let label = paint(WARNING, "note");
                    eprint(&format!(
                        "{label}: the server did not answer for MCP {STATELESS} within {wait:?}, so {WITH_HANDSHAKE} is used"
                    ));
                }
                connection.send(json!({"method": "notifications/initialized"}));
                Ok(ready(connection, false))
            }
            // The server is stateless, but started too slowly to answer the first probe.
            Err(_) if discover(&mut connection, timeout) => Ok(ready(connection, true)),
            Err(error) => {
                bail!("the server speaks neither MCP {STATELESS} nor {WITH_HANDSHAKE}: {error}")
            }
        }
    }

    pub(crate) fn list(&mut self) -> anyhow::Result<Vec<Declaration>> {
        let (mut tools, mut cursors, mut params) = (Vec::new(), BTreeSet::new(), json!({}));
        loop {
            let page = (self.request("tools/list", params)?)
                .map_err(|error| anyhow!("the server refused `tools/list`: {error}"))?;
            let listed = page["tools"].as_array();
            tools.extend_from_slice(
                listed.context("the server's answer to `tools/list` has no `tools` array")?,
            );
            let Some(cursor) = page["nextCursor"].as_str() else {
                return tool_review::read_value(&tools.into()).context("the server's tools");
            };
            if !cursors.insert(cursor.to_owned()) || cursors.len() > MAX_PAGES {
                bail!(
                    "the server's list of tools never ends: page {} gave the cursor {cursor:?}",
                    cursors.len()
                );
            }
            params = json!({"cursor": cursor});
        }
    }

    /// Fails only if no answer came; a tool's own failure is a [`Reply`].
    pub(crate) fn call(&mut self, name: &str, arguments: &Value) -> anyhow::Result<Reply> {
        let params = json!({"name": name, "arguments": arguments});
        Reply::read(self.request("tools/call", params)?)
    }

    /// Ends the session, and quotes the last lines that the server wrote outside the protocol.
    pub(crate) fn finish(&mut self) -> String {
        self.connection.finish()
    }

    fn request(&mut self, method: &str, mut params: Value) -> anyhow::Result<Response> {
        if self.stateless {
            params["_meta"] = request_meta();
        }
        self.connection.request(method, params, self.timeout)
    }
}

fn discover(connection: &mut Connection, timeout: Duration) -> bool {
    let response = connection.request("server/discover", json!({"_meta": request_meta()}), timeout);
    let Ok(Ok(found)) = response else {
        return false;
    };
    raw::strings(found.get("supportedVersions")).any(|version| version == STATELESS)
}

fn client_info() -> Value {
    json!({"name": "toolcheck", "version": env!("CARGO_PKG_VERSION")})
}

fn request_meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": STATELESS,
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": client_info(),
    })
}
