use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tool_mcp::Client;
use tool_runtime::{Call, Cancel, Outcome, Registry};

pub(crate) async fn registry(client: &Client) -> Registry<()> {
    Registry::new(client.tools().await.unwrap()).unwrap()
}

pub(crate) async fn call(registry: &Registry<()>, tool: &str, arguments: Value) -> Outcome {
    registry.call(&(), tool, arguments.to_string()).await
}

/// The error's code, or `ok`.
pub(crate) fn ending(outcome: &Outcome) -> &str {
    outcome.error().map_or("ok", |error| error.code())
}

/// Calls a tool and keeps its progress. With `cancel`, the first report cancels the call.
pub(crate) async fn watch(
    registry: &Registry<()>,
    tool: &str,
    arguments: Value,
    cancel: bool,
) -> (Outcome, Vec<f64>) {
    let (reports, token) = (Arc::new(Mutex::new(Vec::new())), Cancel::new());
    let seen = Arc::clone(&reports);
    let call = Call::new(tool, arguments.to_string())
        .with_cancel(token.clone())
        .with_progress(move |report| {
            seen.lock().unwrap().push(report.done());
            if cancel {
                token.cancel();
            }
        });
    let outcome = registry.call_one(&(), call).await;
    (outcome, reports.lock().unwrap().clone())
}

pub(crate) async fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("it did not happen within a minute");
}

pub(crate) fn declared(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object"}})
}

pub(crate) fn accept(fields: Value) -> tool_mcp::Answer {
    tool_mcp::Answer::Accept(serde_json::from_value(fields).unwrap())
}
