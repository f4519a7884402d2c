//! Converts a call's arguments from the lowered schema back to the declared one.

mod matcher;
mod restore;
mod streamed;
mod tree;

use serde_json::{Map, Value};
use tool_schema::json::{self, parse, parse_prefix, to_canonical_text};

pub(crate) use restore::restore;
pub(crate) use streamed::{StreamedArguments, opens_object};
use tree::{MAX_DEPTH, Tree};

/// The runtime decodes arguments that were encoded as a JSON string up to this many times.
const MAX_ENCODINGS: usize = 3;

/// Whether `value` has the shape that `schema` asks for. Bounds are not looked at.
pub(crate) fn matches(schema: &Value, value: &Value) -> bool {
    Tree::parse(&value.to_string())
        .is_some_and(|tree| matcher::Matcher::new(schema).matches(schema, &tree))
}

/// Parses streamed arguments into the object of a whole response. Text that a `Value` would not keep
/// faithfully stays a string, so that the runtime validates what the model wrote.
pub(crate) fn parse_streamed(text: String) -> Value {
    let exact = Tree::parse(&text)
        .is_some_and(|tree| matches!(tree, Tree::Object(_)) && tree.round_trips());
    match serde_json::from_str(&text) {
        Ok(value) if exact => value,
        _ => text.into(),
    }
}

/// The arguments as JSON text, in which none at all are `{}`.
pub(crate) fn to_text(arguments: &Value) -> String {
    match arguments {
        Value::String(text) if !text.trim().is_empty() => text.clone(),
        Value::String(_) | Value::Null => "{}".to_owned(),
        value => value.to_string(),
    }
}

/// The same text for equal arguments, however they are spelt.
pub(crate) fn canonical(arguments: &Value) -> String {
    let text = to_text(arguments);
    let canonical = parse(&text, MAX_DEPTH).map(|json| to_canonical_text(&json));
    canonical.unwrap_or(text)
}

/// Whether they are absent, blank or `{}`.
pub(crate) fn is_empty(arguments: &Value) -> bool {
    match arguments {
        Value::String(text) => matches!(text.trim(), "" | "{}"),
        Value::Object(fields) => fields.is_empty(),
        value => value.is_null(),
    }
}

/// Whether they are an object, or the text of one.
pub(crate) fn is_whole(arguments: &Value) -> bool {
    arguments.is_object() || arguments.as_str().and_then(parse_object).is_some()
}

/// Turns arguments into an object, for an API that refuses anything else when the turn is sent back.
pub(crate) fn coerce_to_object(arguments: &mut Value) {
    if !arguments.is_object() {
        *arguments = parse_object(&object_text(arguments))
            .unwrap_or_default()
            .into();
    }
}

/// Turns arguments into the text of an object, since many servers parse the history's calls.
pub(crate) fn coerce_to_object_text(arguments: &mut Value) {
    *arguments = object_text(arguments).into();
}

/// What the runtime would repair is repaired here too, so that the model sees what ran.
fn object_text(arguments: &Value) -> String {
    let mut text = to_text(arguments);
    for _ in 0..MAX_ENCODINGS {
        let Ok(inner) = serde_json::from_str(&text) else {
            break;
        };
        text = inner;
    }
    let unfenced = text.trim().trim_matches('`');
    let unfenced = unfenced
        .trim_start_matches(['j', 's', 'o', 'n', 'J', 'S', 'O', 'N'])
        .trim();
    if parse_object(unfenced).is_some() {
        return unfenced.to_owned();
    }
    let repaired = parse_prefix(unfenced, MAX_DEPTH, true).ok();
    (repaired.filter(|(_, end)| *end == unfenced.len()))
        .map(|(value, _)| json::to_text(&value))
        .filter(|text| parse_object(text).is_some())
        .unwrap_or_else(|| "{}".to_owned())
}

fn parse_object(text: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(text).ok()
}
