//! Helpers to read untrusted responses, and to merge the chunks of a stream.

use serde_json::{Map, Value};
use tool_schema::raw::members;

use super::ending::Ending;
use crate::error::WireError;

const STOP_KEYS: &[&str] = &["stop_reason", "stopReason", "finishReason", "done_reason"];

type Object = Map<String, Value>;

/// Fails if the value is one of the shapes in which an API reports a failure.
pub(crate) fn check_error_body(body: &Value) -> Result<(), WireError> {
    // Gemini wraps the error of a streamed request in a list.
    let body = body.get(0).unwrap_or(body);
    let exception = members(Some(body)).find(|(key, _)| key.ends_with("Exception"));
    let (label, error) = match (&body["error"], exception) {
        (Value::Null, Some((name, error))) => (Some(name.as_str()), error),
        (Value::Null, None) if error_message(body).is_some() => (None, body),
        (Value::Null, None) => return Ok(()),
        (error, _) => (None, error),
    };
    let message = error
        .as_str()
        .or_else(|| error_message(error))
        .map_or_else(|| error.to_string(), str::to_owned);
    let label = label.or_else(|| first_string(error, &["code", "status", "type", "__type"]));
    Err(WireError::vendor(label, error["code"].as_i64(), &message))
}

fn error_message(error: &Value) -> Option<&str> {
    first_string(error, &["message", "Message", "detail"])
}

fn first_string<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| object[key].as_str())
}

pub(super) fn malformed(what: &str, wanted: &str, found: &Value) -> WireError {
    WireError::malformed(match found {
        Value::Null => format!("{what} is missing"),
        _ => format!("{what} should be {wanted}, not {:.80}", found.to_string()),
    })
}

pub(super) fn unopened_block() -> WireError {
    WireError::malformed("a delta came before its block's start")
}

pub(crate) fn object<'a>(value: &'a Value, what: &str) -> Result<&'a Object, WireError> {
    value
        .as_object()
        .ok_or_else(|| malformed(what, "an object", value))
}

pub(super) fn array<'a>(value: &'a Value, what: &str) -> Result<&'a [Value], WireError> {
    value
        .as_array()
        .map(Vec::as_slice)
        .ok_or_else(|| malformed(what, "a list", value))
}

pub(super) fn optional_array<'a>(value: &'a Value, what: &str) -> Result<&'a [Value], WireError> {
    if value.is_null() {
        Ok(&[])
    } else {
        array(value, what)
    }
}

pub(super) fn string<'a>(value: &'a Value, what: &str) -> Result<&'a str, WireError> {
    value
        .as_str()
        .ok_or_else(|| malformed(what, "a string", value))
}

pub(super) fn index(value: &Value, what: &str) -> Result<u64, WireError> {
    value
        .as_u64()
        .ok_or_else(|| malformed(what, "a whole number", value))
}

/// The string, or an empty one for any other value.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The list, or an empty one for any other value.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The choice or candidate with index 0, since a request may ask for several.
pub(super) fn first_choice(choices: &[Value]) -> Option<&Value> {
    choices
        .iter()
        .find(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
}

/// Merges a delta into a field: text and lists are appended to, and anything else is replaced.
pub(super) fn append_delta(target: &mut Object, key: &str, piece: &Value) {
    match (target.get_mut(key), piece) {
        (Some(_), Value::Null) => {}
        (Some(Value::String(text)), Value::String(more)) => text.push_str(more),
        (Some(Value::Array(items)), Value::Array(more)) => items.extend_from_slice(more),
        _ => drop(target.insert(key.to_owned(), piece.clone())),
    }
}

/// Copies the fields of `from` that are set, other than those in `except`. An early stop reason stays.
pub(super) fn merge_fields(target: &mut Object, from: &Value, except: &[&str]) {
    let fields = members(Some(from))
        .filter(|(key, value)| !value.is_null() && !except.contains(&key.as_str()));
    for (key, value) in fields {
        if !(STOP_KEYS.contains(&key.as_str()) && target.get(key).is_some_and(Ending::is_early)) {
            target.insert(key.clone(), value.clone());
        }
    }
}
