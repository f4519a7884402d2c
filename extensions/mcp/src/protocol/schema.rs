//! Schemas in the shapes that each revision takes, and values to match.

use serde_json::{Value, json};
use tool_schema::raw::{Keywords, fill_items};

use super::revision::Revision;

/// The wrapper's one property.
const RESULT: &str = "result";
/// Keywords that hold definitions. They stay at the root, where clients look for them.
const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

pub(super) fn input(schema: &Value) -> Keywords {
    let mut schema = into_object(schema.clone());
    // MCP demands it, and arguments are an object whatever a dynamic tool's schema says.
    schema.insert("type".into(), "object".into());
    fill_items(&mut schema);
    with_object_properties(schema)
}

pub(super) fn output(schema: &Value, revision: Revision) -> Keywords {
    let mut plain = into_object(schema.clone());
    fill_items(&mut plain);
    with_object_properties(if is_wrapped(schema, revision) {
        wrap(plain)
    } else {
        plain
    })
}

/// `value` as `structuredContent` for the schema that [`output`] gives, if it has the right type.
pub(super) fn structured(schema: &Value, value: &Value, revision: Revision) -> Option<Value> {
    if is_wrapped(schema, revision) {
        return Some(json!({RESULT: value}));
    }
    (value.is_object() || schema["type"] != "object").then(|| value.clone())
}

/// The schema decides, never the value: an `Option` of a struct is wrapped even when it is there.
fn is_wrapped(schema: &Value, revision: Revision) -> bool {
    revision < Revision::Stateless && schema["type"] != "object"
}

fn wrap(mut schema: Keywords) -> Keywords {
    rebase_refs(&mut schema);
    let mut wrapper = Keywords::new();
    for keyword in ["$schema", "$id"].into_iter().chain(DEFINITIONS) {
        wrapper.extend(schema.remove_entry(keyword));
    }
    wrapper.insert("type".into(), "object".into());
    wrapper.insert("properties".into(), json!({RESULT: schema}));
    wrapper.insert("required".into(), json!([RESULT]));
    wrapper
}

/// Points references to the old root under the wrapper. Data, as in `const`, is left alone.
/// Unlike `raw::subschemas`, it enters unknown keywords, since a `$ref` may point into one.
fn rebase_refs(schema: &mut Keywords) {
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("$ref", Value::String(target)) => {
                let mut segments = target.split('/');
                if segments.next() == Some("#")
                    && !segments
                        .next()
                        .is_some_and(|segment| DEFINITIONS.contains(&segment))
                {
                    target.insert_str(1, &format!("/properties/{RESULT}"));
                }
            }
            ("const" | "default" | "enum" | "examples", _) => {}
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions",
                Value::Object(named),
            ) => named.values_mut().for_each(rebase_nested_refs),
            (_, Value::Array(schemas)) => schemas.iter_mut().for_each(rebase_nested_refs),
            (_, schema) => rebase_nested_refs(schema),
        }
    }
}

fn rebase_nested_refs(schema: &mut Value) {
    // Under an `$id` of its own, `#` means that schema.
    if let Value::Object(schema) = schema
        && !schema.contains_key("$id")
    {
        rebase_refs(schema);
    }
}

/// Up to 2025-11-25, a top-level property's schema may not be `true` or `false`.
fn with_object_properties(mut schema: Keywords) -> Keywords {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            *property = into_object(property.take()).into();
        }
    }
    schema
}

fn into_object(schema: Value) -> Keywords {
    match schema {
        Value::Object(schema) => schema,
        Value::Bool(false) => Keywords::from_iter([("not".into(), json!({}))]),
        _ => Keywords::new(),
    }
}
