//! JSON values and types as JSON Schema sees them, where 1 is 1.0.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde_json::{Number, Value};
use tool_schema::raw;

/// `number` stands here for the numbers that are not whole, so that no two overlap.
const TYPES: [&str; 7] = [
    "string", "integer", "number", "boolean", "array", "object", "null",
];

pub(super) fn keys(object: &Value) -> impl Iterator<Item = &str> {
    raw::members(Some(object)).map(|(key, _)| key.as_str())
}

/// The keys that any of the `objects` has.
pub(super) fn all_keys<'a>(objects: impl IntoIterator<Item = &'a Value>) -> BTreeSet<&'a str> {
    objects.into_iter().flat_map(keys).collect()
}

/// Floats cannot tell large integers apart, but every float that large is an integer.
fn float_and_whole(number: &Number) -> Option<(f64, i128)> {
    let float = number.as_f64()?;
    Some((float, number.as_i128().unwrap_or(float as i128)))
}

pub(super) fn order(a: &Number, b: &Number) -> Option<Ordering> {
    float_and_whole(a)?.partial_cmp(&float_and_whole(b)?)
}

/// A value in a form that can be hashed, and in which 1 is 1.0.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Number(u64, i128),
    Other(&'a Value),
}

impl<'a> Key<'a> {
    pub(super) fn of(value: &'a Value) -> Self {
        match value.as_number().and_then(float_and_whole) {
            // Adding zero turns -0.0 into 0.0.
            Some((float, whole)) => Self::Number((float + 0.0).to_bits(), whole),
            None => Self::Other(value),
        }
    }
}

pub(super) fn same_or_absent(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.map(Key::of) == b.map(Key::of)
}

/// The values that `enum` and `const` leave, if there is either.
pub(super) fn choices(schema: &Value) -> Option<&[Value]> {
    let listed = schema["enum"].as_array().map(Vec::as_slice);
    match (listed, schema.get("const")) {
        (Some(listed), Some(only)) if listed.iter().all(|it| Key::of(it) != Key::of(only)) => {
            Some(&[])
        }
        (_, Some(only)) => Some(std::slice::from_ref(only)),
        (listed, None) => listed,
    }
}

pub(super) fn required(schema: &Value) -> BTreeSet<&str> {
    raw::strings(schema.get("required")).collect()
}

/// Whether `schema` allows no key but those in its `properties`.
pub(super) fn is_closed(schema: &Value) -> bool {
    schema["additionalProperties"] == false && schema.get("patternProperties").is_none()
}

/// Whether `schema` is closed, and has no property of this name.
pub(super) fn refuses(schema: &Value, name: &str) -> bool {
    is_closed(schema) && schema["properties"].get(name).is_none()
}

pub(super) fn types(schema: &Value) -> BTreeSet<&str> {
    let mut types: BTreeSet<_> = match (&schema["type"], choices(schema)) {
        (Value::String(name), _) => [name.as_str()].into(),
        (Value::Array(names), _) => names.iter().filter_map(Value::as_str).collect(),
        (_, Some(choices)) => choices.iter().map(type_of).collect(),
        _ => TYPES.into(),
    };
    if types.contains("number") {
        types.insert("integer");
    }
    types
}

pub(super) fn type_label(types: &BTreeSet<&str>) -> String {
    if *types == TYPES.into() {
        return "any".to_owned();
    }
    let mut shown = Vec::from_iter(types.iter().copied());
    shown.retain(|name| *name != "integer" || !types.contains("number"));
    shown.sort_by_key(|name| *name == "null");
    shown.join(" or ")
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.as_f64().is_some_and(|float| float.fract() == 0.0) => {
            "integer"
        }
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
