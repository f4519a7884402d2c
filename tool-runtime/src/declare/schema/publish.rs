//! The schema as a model sees it: no hidden keywords, and the rest in one fixed order.

use serde_json::{Value, json};

use super::plain::ANNOTATIONS;
use super::{Keywords, each_child};
use crate::check::hidden;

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

pub(crate) fn publish(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    each_child(keywords, &mut publish);
    let declares_null =
        keywords.contains_key(hidden::NULL) && !keywords.contains_key(hidden::OPTIONAL);
    keywords.retain(|name, value| {
        !name.starts_with(hidden::PREFIX) && (name != "required" || *value != json!([]))
    });

    // Strict APIs refuse anything beside a `$ref`, and some clients refuse a list of types.
    if declares_null || (keywords.contains_key("$ref") && keywords.len() > 1) {
        let is_outer = |name: &str| ANNOTATIONS.contains(&name) || name == "$defs";
        let (outer, inner): (Keywords, Keywords) = std::mem::take(keywords)
            .into_iter()
            .partition(|(name, _)| is_outer(name));
        let mut branches = match inner.get("anyOf") {
            Some(Value::Array(branches)) if inner.len() == 1 => branches.clone(),
            _ => vec![ordered(inner).into()],
        };
        branches.extend(declares_null.then(|| json!({"type": "null"})));
        *keywords = outer;
        keywords.insert("anyOf".into(), branches.into());
    }
    *keywords = ordered(std::mem::take(keywords));
}

fn ordered(keywords: Keywords) -> Keywords {
    let rank = |name: &str| ORDER.iter().position(|known| *known == name);
    let mut keywords: Vec<_> = keywords.into_iter().collect();
    keywords.sort_by_cached_key(|(name, _)| (rank(name).or(rank("")), name.clone()));
    keywords.into_iter().collect()
}
