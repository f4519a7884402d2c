//! Reads a response into the turn that a trace keeps.

use serde_json::Value;
use tool_providers::{Wire, WireError};

use crate::trial::{Called, Kind, Turn};

pub(super) fn read(wire: &Wire, response: &Value) -> Result<Turn, WireError> {
    let text = wire.text(response)?;
    let (kind, calls) = match wire.calls(response) {
        Err(WireError::CutOff { .. }) => (Kind::CutOff, Vec::new()),
        Err(error) => return Err(error),
        Ok(calls) if !calls.is_empty() => (Kind::Calls, calls),
        Ok(none) if matches!(wire.unread_call(response), Ok(Some(_))) => (Kind::CallInText, none),
        // Some servers drop a call of an unknown tool, and leave nothing.
        Ok(none) if text.trim().is_empty() => (Kind::Empty, none),
        Ok(none) if contains_call(&text) => (Kind::CallInText, none),
        Ok(none) => (Kind::Text, none),
    };
    let calls = calls.iter().map(|call| Called {
        tool: call.tool().to_owned(),
        arguments: call.arguments().to_string(),
        answer: None,
        is_error: false,
        dispatched: false,
    });
    Ok(Turn {
        kind,
        text,
        calls: calls.collect(),
        response: None,
    })
}

/// A call that the server did not recognize reaches the user as text. That does not count as stopping.
fn contains_call(text: &str) -> bool {
    let has = |key: &str| text.contains(&format!("\"{key}\":"));
    text.contains("<tool_call>") || (has("name") && (has("arguments") || has("parameters")))
}
