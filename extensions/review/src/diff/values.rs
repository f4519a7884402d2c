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

pub(super) fn order(a: &Number, b: &Number) -> Option<Ordering> {
    // Floats cannot tell large integers apart, but every float that large is an integer.
    let whole = |number: &Number| {
        number
            .as_i128()
            .or_else(|| number.as_f64().map(|float| float as i128))
    };
    Some(
        a.as_f64()?
            .partial_cmp(&b.as_f64()?)?
            .then(whole(a).cmp(&whole(b))),
    )
}

pub(super) fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => order(a, b) == Some(Ordering::Equal),
        _ => a == b,
    }
}

pub(super) fn same_or_absent(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| same(a, b))
}

pub(super) fn contains(values: &[&Value], value: &Value) -> bool {
    values.iter().any(|other| same(other, value))
}

/// The values that `enum` and `const` leave, if there is either.
pub(super) fn choices(schema: &Value) -> Option<Vec<&Value>> {
    let listed = schema["enum"].as_array().map(Vec::from_iter);
    match (listed, schema.get("const")) {
        (Some(listed), Some(only)) if !contains(&listed, only) => Some(Vec::new()),
        (_, Some(only)) => Some(vec![only]),
        (listed, None) => listed,
    }
}

pub(super) fn required(schema: &Value) -> BTreeSet<&str> {
    raw::strings(schema.get("required")).collect()
}

pub(super) fn types(schema: &Value) -> BTreeSet<&str> {
    let mut types: BTreeSet<_> = match (&schema["type"], choices(schema)) {
        (Value::String(name), _) => [name.as_str()].into(),
        (Value::Array(names), _) => names.iter().filter_map(Value::as_str).collect(),
        (_, Some(choices)) => choices.into_iter().map(type_of).collect(),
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
