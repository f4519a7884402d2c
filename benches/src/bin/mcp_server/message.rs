//! The call that is timed, and the types that both servers' tools use.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

pub(crate) const TOOL: &str = "search_orders";
pub(crate) const WITH_SESSIONS: &str = "2025-11-25";
pub(crate) const STATELESS: &str = "2026-07-28";

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Pending,
    Shipped,
    Delivered,
    Cancelled,
}

/// The arguments, echoed to show that they arrived.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub(crate) struct Search {
    pub(crate) customer_email: Option<String>,
    pub(crate) limit: u32,
    pub(crate) order_id: Option<String>,
    pub(crate) status: Option<Status>,
}

const ARGUMENTS: &str =
    r#"{"customer_email":"ada@example.com","limit":5,"order_id":"ORD-1042","status":"shipped"}"#;

pub(crate) fn initialize() -> Value {
    let client = json!({"name": "benchmark", "version": "0"});
    let params =
        json!({"protocolVersion": WITH_SESSIONS, "capabilities": {}, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

pub(crate) fn initialized() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
}

/// It is formatted as text, so that the client takes little of the servers' processor.
pub(crate) fn call(id: usize, revision: &str) -> String {
    let meta = match revision {
        STATELESS => concat!(
            r#","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","#,
            r#""io.modelcontextprotocol/clientCapabilities":{}}"#
        ),
        _ => "",
    };
    format!(
        r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"{TOOL}","arguments":{ARGUMENTS}{meta}}}}}"#
    )
}

pub(crate) fn check(reply: &str) -> Result<()> {
    let value = reply.split_once(r#""structuredContent":"#);
    let echoes = value.is_some_and(|(_, value)| value.starts_with(ARGUMENTS));
    ensure!(echoes, "a wrong reply: {reply}");
    Ok(())
}
