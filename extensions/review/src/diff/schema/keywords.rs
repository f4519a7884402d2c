//! The keywords that constrain a value, grouped by how they are compared.

use serde_json::Value;

use crate::diff::values::keys;

/// These are compared only for equality.
pub(super) const OPAQUE: [&str; 12] = [
    "not",
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
    "patternProperties",
    "unevaluatedProperties",
    "unevaluatedItems",
    "nullable",
    "contentEncoding",
];
const STRUCTURAL: [&str; 14] = [
    "properties",
    "required",
    "additionalProperties",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "items",
    "prefixItems",
    "additionalItems",
    "anyOf",
    "oneOf",
    "allOf",
    "$ref",
];
/// These hold one number, string or boolean.
pub(super) const SCALARS: [&str; 14] = [
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "minProperties",
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
    "maxProperties",
    "pattern",
    "format",
    "multipleOf",
    "uniqueItems",
];

pub(in crate::diff) fn is_constraint(key: &str) -> bool {
    let mut all = SCALARS.iter().chain(&OPAQUE).chain(&STRUCTURAL);
    all.any(|keyword| *keyword == key) || ["type", "enum", "const"].contains(&key)
}

/// Whether `key` is the schema's only constraint.
pub(super) fn has_only(schema: &Value, key: &str) -> bool {
    schema.get(key).is_some() && keys(schema).all(|other| other == key || !is_constraint(other))
}
