//! The keywords that constrain a value, grouped by how they are compared.

use serde_json::Value;

use crate::diff::values::keys;

/// These are compared only for equality.
pub(super) const OPAQUE: [&str; 18] = [
    "not",
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
    "propertyNames",
    "patternProperties",
    "prefixItems",
    "additionalItems",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "unevaluatedProperties",
    "unevaluatedItems",
    "nullable",
    "contentEncoding",
];
const STRUCTURAL: [&str; 8] = [
    "properties",
    "required",
    "additionalProperties",
    "items",
    "anyOf",
    "oneOf",
    "allOf",
    "$ref",
];
pub(super) const LOWER_BOUNDS: [&str; 5] = [
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "minProperties",
];
const UPPER_BOUNDS: [&str; 5] = [
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
    "maxProperties",
];

/// The keywords that hold one number, string or boolean.
pub(super) fn scalar_keywords() -> impl Iterator<Item = &'static str> {
    let others = ["pattern", "format", "multipleOf", "uniqueItems"];
    LOWER_BOUNDS.into_iter().chain(UPPER_BOUNDS).chain(others)
}

pub(super) fn is_constraint(key: &str) -> bool {
    let mut all = scalar_keywords().chain(OPAQUE).chain(STRUCTURAL);
    all.any(|keyword| keyword == key) || ["type", "enum", "const"].contains(&key)
}

/// Whether `key` is the schema's only constraint.
pub(super) fn has_only(schema: &Value, key: &str) -> bool {
    schema.get(key).is_some() && keys(schema).all(|other| other == key || !is_constraint(other))
}
