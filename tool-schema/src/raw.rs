//! Helpers for a schema that is held as a `serde_json::Value`. It may be malformed: whatever has
//! the wrong type reads as absent.

use std::collections::{HashSet, VecDeque};

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

/// The keywords of one schema object.
pub type Keywords = Map<String, Value>;

/// The items of a list, such as `schema.get("enum")`.
pub fn list(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The members of an object, such as `schema.get("properties")`.
pub fn members(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_object).into_iter().flatten()
}

/// The strings of a list, such as `schema.get("required")`.
pub fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    list(value).iter().filter_map(Value::as_str)
}

/// What a local reference such as `#/$defs/A%20B` points at.
pub fn resolve<'s>(root: &'s Value, reference: &str) -> Option<&'s Value> {
    root.pointer(&pointer(reference)?)
}

/// The JSON pointer in a local reference.
pub fn pointer(reference: &str) -> Option<String> {
    let decoded = percent_decode_str(reference.strip_prefix('#')?).decode_utf8();
    Some(decoded.ok()?.into_owned())
}

/// A name as one step of a JSON pointer.
pub fn pointer_segment(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// What the `$ref` of `schema` points at.
pub fn target<'s>(root: &'s Value, schema: &Value) -> Option<&'s Value> {
    resolve(root, schema.get("$ref")?.as_str()?)
}

/// Which unions [`branches`] goes into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unions {
    /// Every one, which gives the schemas that may apply to a value.
    All,
    /// Only those with one branch beside null, which gives the schemas that must apply to any
    /// other value.
    Optional,
}

/// The `schemas`, and those that they lead to through `$ref`, `allOf`, `anyOf` and `oneOf`. Each
/// comes once, the nearest first.
pub fn branches<'s>(
    root: &'s Value,
    schemas: impl IntoIterator<Item = &'s Value>,
    unions: Unions,
) -> impl Iterator<Item = &'s Value> {
    let (mut pending, mut seen) = (VecDeque::from_iter(schemas), HashSet::new());
    std::iter::from_fn(move || {
        let schema = std::iter::from_fn(|| pending.pop_front())
            .find(|schema| schema.is_object() && seen.insert(std::ptr::from_ref(*schema)))?;
        pending.extend(target(root, schema));
        pending.extend(list(schema.get("allOf")));
        let all = list(schema.get("anyOf"))
            .iter()
            .chain(list(schema.get("oneOf")));
        let not_null = all.clone().filter(|branch| branch["type"] != "null");
        match unions {
            Unions::All => pending.extend(all),
            Unions::Optional if not_null.clone().count() == 1 => pending.extend(not_null),
            Unions::Optional => {}
        }
        Some(schema)
    })
}

/// Where a subschema stands under its keyword.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place<'s> {
    /// It is the keyword's whole value, as under `not`.
    Only,
    /// It is an item of a list, as under `anyOf`.
    Index(usize),
    /// It is a member of an object, as under `properties`.
    Name(&'s str),
}

/// The keywords that hold schemas by name.
const NAMED: &[&str] = &[
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
    "$defs",
    "definitions",
];
/// The keywords that hold one schema or a list of them.
const UNNAMED: &[&str] = &[
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "prefixItems",
    "items",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "contentSchema",
];

// One body serves both `&` and `&mut`, which a function cannot be generic over.
macro_rules! subschemas {
    ($keywords:ident) => {{
        let mut found = Vec::new();
        for (keyword, value) in $keywords {
            let keyword = keyword.as_str();
            match (NAMED.contains(&keyword), UNNAMED.contains(&keyword), value) {
                (true, _, Value::Object(named)) => {
                    let named = named.into_iter();
                    found.extend(named.map(|(name, schema)| (keyword, Place::Name(name), schema)));
                }
                (_, true, Value::Array(items)) => {
                    let items = items.into_iter().enumerate();
                    found.extend(items.map(|(at, schema)| (keyword, Place::Index(at), schema)));
                }
                (_, true, schema) => found.push((keyword, Place::Only, schema)),
                _ => {}
            }
        }
        found
    }};
}

/// The schemas directly inside a schema, each with its keyword. Going by position leaves alone
/// data such as a `default`, and a property that is named like a keyword.
pub fn subschemas(keywords: &Keywords) -> Vec<(&str, Place<'_>, &Value)> {
    subschemas!(keywords)
}

/// As [`subschemas`], for changing them.
pub fn subschemas_mut(keywords: &mut Keywords) -> Vec<(&str, Place<'_>, &mut Value)> {
    subschemas!(keywords)
}

/// Gives every array in a schema an `items` that is not `false`, since VS Code refuses a tool without.
pub fn fill_items(keywords: &mut Keywords) {
    for (_, _, inner) in subschemas_mut(keywords) {
        if let Value::Object(inner) = inner {
            fill_items(inner);
        }
    }
    let kind = keywords.get("type");
    if kind.is_some_and(|kind| kind == "array") || strings(kind).any(|kind| kind == "array") {
        // `items` leaves nothing for `unevaluatedItems`, so it takes that rule over where they agree.
        let others = ["$ref", "allOf", "anyOf", "oneOf", "if", "contains"];
        let rest = (keywords.get("unevaluatedItems"))
            .filter(|_| !others.iter().any(|key| keywords.contains_key(*key)))
            .map_or_else(|| json!({}), Value::clone);
        let items = keywords.entry("items").or_insert(rest);
        if *items == false {
            *items = json!({"not": {}});
        }
    }
}
