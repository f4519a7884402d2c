//! A small value that a schema's Rust type will probably accept.

use serde_json::{Value, json};

use crate::formats::format_example;
use crate::model::{Schema, SchemaMap, entries};

/// How many references a sample follows, one inside another.
const DEPTH: usize = 4;

/// `None` if the schema takes no value, or none that is small.
pub(super) fn sample(schema: &Schema, definitions: &SchemaMap) -> Option<Value> {
    within(schema, definitions, &[])
}

fn within(schema: &Schema, definitions: &SchemaMap, followed: &[&str]) -> Option<Value> {
    let inner = |schema: &Schema| within(schema.as_object()?, definitions, followed);
    if let Some(example) = schema.list("examples").first() {
        return Some(example.clone());
    }
    if schema.has("enum") {
        return schema.list("enum").first().cloned();
    }
    if let Some(target) = schema.target(definitions) {
        let reference = schema.text("$ref");
        let is_endless = followed.contains(&reference) || followed.len() == DEPTH;
        return (!is_endless)
            .then(|| within(target, definitions, &[followed, &[reference]].concat()))?;
    }
    Some(match (schema.text("type"), &schema.prefix_items) {
        ("string", _) => {
            json!(format_example(schema.text("format")).map_or("1", |(_, example)| example))
        }
        ("integer" | "number", _) => json!(1),
        ("boolean", _) => json!(false),
        ("null", _) => Value::Null,
        ("array", Some(items)) => items.iter().map(inner).collect::<Option<_>>()?,
        ("array", None) => {
            let least = schema.keywords.get("minItems").and_then(Value::as_u64);
            // serde's arrays have at most 32 items; a list's own minimum does not matter to it.
            let items = 0..least.unwrap_or(0).min(32);
            items
                .map(|_| inner(schema.items.as_ref()?))
                .collect::<Option<_>>()?
        }
        ("object", _) => entries(&schema.properties)
            .filter(|(key, _)| schema.requires(key))
            .map(|(key, schema)| Some((key, inner(schema)?)))
            .collect::<Option<_>>()?,
        _ => return schema.branches().find_map(inner),
    })
}
