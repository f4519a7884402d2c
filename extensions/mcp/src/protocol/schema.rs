//! Schemas in the shapes that each revision takes, and values to match.

use serde_json::{Map, Value, json};

use super::Revision;

type Object = Map<String, Value>;

/// The wrapper's one property.
const RESULT: &str = "result";
/// Keywords that hold definitions. They stay at the root, where clients look for them.
const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

pub(super) fn input(schema: &Value) -> Object {
    let mut schema = spelt_out(schema.clone());
    // MCP demands it, and arguments are an object whatever a dynamic tool's schema says.
    schema.insert("type".into(), "object".into());
    with_object_properties(schema)
}

pub(super) fn output(schema: &Value, revision: Revision) -> Object {
    let plain = spelt_out(schema.clone());
    with_object_properties(if is_wrapped(schema, revision) {
        wrap(plain)
    } else {
        plain
    })
}

/// `value` as it goes under [`output`], if it can.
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

fn wrap(mut schema: Object) -> Object {
    repoint(&mut schema);
    let mut wrapper = Object::new();
    for keyword in ["$schema", "$id"].into_iter().chain(DEFINITIONS) {
        wrapper.extend(schema.remove_entry(keyword));
    }
    wrapper.insert("type".into(), "object".into());
    wrapper.insert("properties".into(), json!({RESULT: schema}));
    wrapper.insert("required".into(), json!([RESULT]));
    wrapper
}

/// Makes references into the old root follow it under the wrapper. Data, as in `const`, is left alone.
fn repoint(schema: &mut Object) {
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("$ref", Value::String(target)) => {
                let mut steps = target.split('/');
                if steps.next() == Some("#")
                    && !steps.next().is_some_and(|step| DEFINITIONS.contains(&step))
                {
                    target.insert_str(1, &format!("/properties/{RESULT}"));
                }
            }
            ("const" | "default" | "enum" | "examples", _) => {}
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions",
                Value::Object(named),
            ) => named.values_mut().for_each(repoint_inner),
            (_, Value::Array(schemas)) => schemas.iter_mut().for_each(repoint_inner),
            (_, schema) => repoint_inner(schema),
        }
    }
}

fn repoint_inner(schema: &mut Value) {
    // Under an `$id` of its own, `#` means that schema.
    if let Some(schema) = schema
        .as_object_mut()
        .filter(|schema| !schema.contains_key("$id"))
    {
        repoint(schema);
    }
}

/// Up to 2025-11-25, a top-level property's schema may not be `true` or `false`.
fn with_object_properties(mut schema: Object) -> Object {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            *property = spelt_out(property.take()).into();
        }
    }
    schema
}

fn spelt_out(schema: Value) -> Object {
    match schema {
        Value::Object(schema) => schema,
        Value::Bool(false) => Object::from_iter([("not".into(), json!({}))]),
        _ => Object::new(),
    }
}
