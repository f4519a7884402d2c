//! A small value that a schema's Rust type will probably accept.

use serde_json::{Value, json};

use crate::model::{Schema, SchemaMap, entries};

/// Where a recursive type is cut off.
const DEPTH: u8 = 8;

pub(super) fn sample(schema: &Schema, definitions: &SchemaMap) -> Value {
    let schema = schema.as_object();
    schema.map_or(Value::Null, |schema| within(schema, definitions, DEPTH))
}

fn within(schema: &Schema, definitions: &SchemaMap, depth: u8) -> Value {
    let inner = |schema: Option<&Schema>| match (schema, depth) {
        (Some(schema), 1..) => within(schema, definitions, depth - 1),
        _ => Value::Null,
    };
    let known = ["examples", "enum"].map(|name| schema.list(name).first());
    if let Some(value) = known.into_iter().flatten().next() {
        return value.clone();
    }
    match schema.text("type") {
        "string" => match schema.text("format") {
            "uuid" => "00000000-0000-0000-0000-000000000000",
            "date" => "2000-01-01",
            "date-time" => "2000-01-01T00:00:00Z",
            "partial-date-time" => "2000-01-01T00:00:00",
            "partial-time" => "00:00:00",
            "ip" | "ipv4" => "192.0.2.1",
            "ipv6" => "::1",
            "uri" => "a:b",
            _ => "1",
        }
        .into(),
        "integer" | "number" => json!(1),
        "boolean" => json!(false),
        "array" if let Some(items) = &schema.prefix_items => {
            items.iter().map(|item| inner(item.as_object())).collect()
        }
        "array" => {
            let least = schema
                .keywords
                .get("minItems")
                .and_then(Value::as_u64)
                .unwrap_or(0);
            let item = schema.items.as_deref().and_then(Schema::as_object);
            // serde's arrays have at most 32 items; a list's own minimum does not matter to it.
            (0..least.min(32)).map(|_| inner(item)).collect()
        }
        "object" => entries(&schema.properties)
            .filter(|(key, _)| schema.requires(key))
            .map(|(key, schema)| (key, inner(schema.as_object())))
            .collect(),
        _ => inner(schema.target(definitions).or(schema.branches().next())),
    }
}
