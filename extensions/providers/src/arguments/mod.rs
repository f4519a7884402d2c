//! Converts a call's arguments from the lowered schema back to the declared one.

mod matcher;
mod restore;
mod tree;

use serde_json::Value;

pub(crate) use restore::restore;
use tree::Tree;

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

/// Turns arguments into an object, for an API that refuses anything else when the turn is sent back.
pub(crate) fn coerce_to_object(arguments: &mut Value) {
    if !arguments.is_object() {
        let parsed = arguments
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok());
        *arguments = Value::Object(parsed.unwrap_or_default());
    }
}
