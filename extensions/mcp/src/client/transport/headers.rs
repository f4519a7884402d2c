//! The headers by which a proxy can route a request, from revision 2026-07-28 on.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use tool_schema::raw::members;

/// `schema` is the input schema of the tool that `message` calls, if it calls one.
pub(super) fn routing(message: &Value, schema: &Value) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let params = &message["params"];
    add(&mut headers, "mcp-method", &message["method"]);
    add(&mut headers, "mcp-name", &params["name"]);
    add_arguments(&mut headers, schema, &params["arguments"]);
    headers
}

fn add_arguments(headers: &mut HeaderMap, schema: &Value, arguments: &Value) {
    for (name, value) in members(Some(arguments)) {
        let property = &schema["properties"][name];
        if let Some(header) = property["x-mcp-header"].as_str() {
            add(headers, &format!("mcp-param-{header}"), value);
        } else if property.is_object() {
            add_arguments(headers, property, value);
        }
    }
}

fn add(headers: &mut HeaderMap, name: &str, value: &Value) {
    let mut text = match value {
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        _ => return,
    };
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && text.trim() == text
        && !(text.starts_with("=?base64?") && text.ends_with("?="));
    if !is_plain {
        text = format!("=?base64?{}?=", STANDARD.encode(text));
    }
    if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(text)) {
        // A schema that asks for more headers than a map can hold gets the server's own refusal.
        let _ = headers.try_insert(name, value);
    }
}
