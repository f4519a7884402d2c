//! A call's arguments, on their way back from the lowered schema to the declared one.

mod fit;
mod raise;
mod tree;

use serde_json::Value;

pub(crate) use raise::raise;
use tree::Tree;

/// Whether `value` has the shape that `schema` asks for. Bounds are not looked at.
pub(crate) fn fits(schema: &Value, value: &Value) -> bool {
    Tree::parse(&value.to_string()).is_some_and(|tree| fit::Fit::new(schema).fits(schema, &tree))
}

/// Streamed text as the object that a whole response holds. Text that a `Value` would not keep
/// faithfully stays a string, so that the runtime judges what the model wrote.
pub(crate) fn gathered(text: String) -> Value {
    let exact = Tree::parse(&text)
        .is_some_and(|tree| matches!(tree, Tree::Object(_)) && tree.survives_as_value());
    match serde_json::from_str(&text) {
        Ok(value) if exact => value,
        _ => text.into(),
    }
}

/// Makes an object of arguments, for an API that takes nothing else back in the model's turn.
pub(crate) fn make_replayable(arguments: &mut Value) {
    if !arguments.is_object() {
        let parsed = arguments
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok());
        *arguments = Value::Object(parsed.unwrap_or_default());
    }
}
