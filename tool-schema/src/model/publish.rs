//! The schema as a model sees it: its keywords in one fixed order.

use serde_json::{Value, json};

use super::schema::Schema;
use crate::raw::Keywords;

/// Keywords that are not listed go where the empty name is.
const ORDER: &[&str] = &[
    "type",
    "enum",
    "format",
    "pattern",
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "prefixItems",
    "items",
    "minItems",
    "maxItems",
    "uniqueItems",
    "properties",
    "patternProperties",
    "required",
    "additionalProperties",
    "anyOf",
    "oneOf",
    "",
    "default",
    "examples",
    "description",
    "$defs",
];

/// What describes a value without constraining it.
pub(crate) const ANNOTATIONS: &[&str] =
    &["description", "title", "default", "examples", "deprecated"];

/// The JSON of a normalized schema, for a declaration.
pub fn publish(schema: Schema) -> Value {
    let declares_null = schema.rust.takes_null && !schema.rust.optional;
    let mut keywords = match schema.into_value_with(publish) {
        Value::Object(keywords) => keywords,
        literal => return literal,
    };
    keywords.retain(|name, value| name != "required" || *value != json!([]));

    // Strict APIs refuse anything beside a `$ref`, and some clients refuse a list of types.
    if declares_null || (keywords.contains_key("$ref") && keywords.len() > 1) {
        let is_outer = |name: &str| ANNOTATIONS.contains(&name) || name == "$defs";
        let (outer, inner): (Keywords, Keywords) =
            keywords.into_iter().partition(|(name, _)| is_outer(name));
        let mut branches = match inner.get("anyOf") {
            Some(Value::Array(branches)) if inner.len() == 1 => branches.clone(),
            _ => vec![ordered(inner).into()],
        };
        branches.extend(declares_null.then(|| json!({"type": "null"})));
        keywords = outer;
        keywords.insert("anyOf".into(), branches.into());
    }
    ordered(keywords).into()
}

fn ordered(keywords: Keywords) -> Keywords {
    let rank = |name: &str| ORDER.iter().position(|known| *known == name);
    let mut keywords: Vec<_> = keywords.into_iter().collect();
    keywords.sort_by_cached_key(|(name, _)| (rank(name).or(rank("")), name.clone()));
    keywords.into_iter().collect()
}
