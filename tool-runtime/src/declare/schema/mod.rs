//! From what schemars generates to the plain form that every model API takes.
//!
//! The plain form is built with the check's hidden keywords in it. The check is compiled from that,
//! and [`publish`] makes the declaration from the same value, so the two cannot drift apart.

mod compose;
mod order;
mod overlap;
mod plain;
mod publish;
mod sample;
mod union;

use serde_json::{Map, Value};

pub(super) use order::Orders;
pub(super) use plain::{Plain, Side};
pub(super) use publish::publish;

use crate::check::hidden;
use crate::text::append;

pub(super) type Keywords = Map<String, Value>;

/// Calls `visit` on each schema directly inside `keywords`. Going by position is what lets a
/// property be named `title` or `format`.
fn each_child(keywords: &mut Keywords, visit: &mut dyn FnMut(&mut Value)) {
    for (name, value) in keywords {
        match (name.as_str(), value) {
            ("properties" | "patternProperties" | "$defs", Value::Object(schemas)) => {
                schemas.values_mut().for_each(&mut *visit)
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(schemas)) => {
                schemas.iter_mut().for_each(&mut *visit)
            }
            ("items" | "additionalProperties" | "not", schema @ Value::Object(_)) => visit(schema),
            _ => {}
        }
    }
}

pub(super) fn text<'k>(keywords: &'k Keywords, name: &str) -> &'k str {
    keywords
        .get(name)
        .and_then(Value::as_str)
        .unwrap_or_default()
}

pub(super) fn list<'k>(keywords: &'k Keywords, name: &str) -> &'k [Value] {
    keywords
        .get(name)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

pub(super) fn properties(keywords: &Keywords) -> impl Iterator<Item = (&String, &Value)> {
    keywords
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
}

pub(super) fn is_required(keywords: &Keywords, name: &str) -> bool {
    list(keywords, "required")
        .iter()
        .any(|required| required == name)
}

pub(super) fn branches(keywords: &Keywords) -> impl Iterator<Item = &Keywords> {
    list(keywords, "anyOf")
        .iter()
        .chain(list(keywords, "oneOf"))
        .filter_map(Value::as_object)
}

/// The definition that a `$ref` names, unless it is still being written.
fn target<'k>(keywords: &Keywords, definitions: &'k Keywords) -> Option<&'k Keywords> {
    let name = text(keywords, "$ref").strip_prefix("#/$defs/")?;
    definitions.get(name)?.as_object()
}

/// The one string that a schema allows: the mark of a tag.
pub(super) fn only_value(schema: &Value) -> Option<&str> {
    match schema.get("enum")?.as_array()?.as_slice() {
        [only] => only.as_str(),
        _ => None,
    }
}

/// Puts `before` and `after` around the description, each unless it says the same.
pub(super) fn describe(keywords: &mut Keywords, before: &str, after: &str) {
    let mut description = before.to_owned();
    for part in [text(keywords, "description"), after] {
        if !says(&description, part) {
            append(&mut description, part);
        }
    }
    if !description.is_empty() {
        keywords.insert("description".into(), description.into());
    }
}

/// Whether `part` starts a sentence of `description`: `dark_red: Stop.` does not say `red: Stop.`
fn says(description: &str, part: &str) -> bool {
    description.match_indices(part).any(|(start, _)| {
        let (before, after) = (&description[..start], &description[start + part.len()..]);
        let starts_sentence = before.is_empty()
            || before.ends_with('\n')
            || before.ends_with(' ') && !before.trim_end().ends_with(char::is_alphanumeric);
        starts_sentence && !after.starts_with(char::is_alphanumeric)
    })
}

/// Declares a default, in the schema and in words, since several APIs drop the keyword.
pub(super) fn set_default(keywords: &mut Keywords, default: Value) {
    let default = shortest(keywords, default);
    describe(keywords, "", &format!("Default: {default}."));
    keywords.insert("default".into(), default);
}

/// Writes an `f32` as its author did: 0.1, not 0.10000000149011612.
pub(super) fn shortest(keywords: &Keywords, value: Value) -> Value {
    let single = value
        .as_f64()
        .filter(|float| value.is_f64() && f64::from(*float as f32) == *float);
    match single.and_then(|float| (float as f32).to_string().parse::<f64>().ok()) {
        Some(float) if text(keywords, hidden::NUMBER) == "float" => float.into(),
        _ => value,
    }
}
