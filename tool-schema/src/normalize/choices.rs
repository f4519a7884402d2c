//! Limits a parameter to values that are known only at run time.

use serde_json::{Value, json};

use crate::model::{Schema, Unchecked};

/// Limits a parameter, or each item of a list parameter, to `values`. Gives an argument for each, to check.
pub fn choose(root: &mut Schema, parameter: &str, values: &[Value]) -> Result<Vec<Value>, String> {
    let schema = property(root, parameter).ok_or("there is no such parameter")?;
    let arguments = limit(schema, values)?;

    // A field of a flattened enum is enforced by its variant's rule, not by what is declared.
    let enums = root.rust.flattened_enums.iter_mut();
    for (_, variant) in enums.flat_map(|flattened| &mut flattened.variants) {
        if let Some(field) = property(variant, parameter) {
            limit(field, values)?;
        }
    }
    Ok(arguments)
}

/// As [`choose`], for a schema that is published as it was written, with its keywords in their order.
pub fn choose_as_written(
    root: &mut Value,
    parameter: &str,
    values: &[Value],
) -> Result<Vec<Value>, String> {
    let arguments = choose(&mut Schema::from_value(root), parameter, values)?;
    let mut schema = &mut root["properties"][parameter];
    if schema["type"] == "array" {
        schema = &mut schema["items"];
    }
    schema["enum"] = distinct(values);
    Ok(arguments)
}

fn property<'s>(object: &'s mut Schema, name: &str) -> Option<&'s mut Schema> {
    object.properties.as_mut()?.get_mut(name)
}

fn distinct(values: &[Value]) -> Value {
    let mut seen = std::collections::HashSet::new();
    values
        .iter()
        .filter(|value| seen.insert(*value))
        .cloned()
        .collect()
}

fn limit(mut schema: &mut Schema, values: &[Value]) -> Result<Vec<Value>, String> {
    schema.as_object().ok_or("it has no schema")?;
    let arguments = match schema.text("type") {
        "array" => {
            let takes_one = schema.keywords.get("minItems").and_then(Value::as_u64) <= Some(1);
            let is_malformed = schema.has("items");
            schema = schema.items.get_or_insert_default();
            if is_malformed || schema.literal.is_some() {
                return Err("its items have no schema".into());
            }
            let lists = values.iter().map(|value| json!([value]));
            lists.filter(|_| takes_one).collect()
        }
        _ => values.to_vec(),
    };
    if values.is_empty() {
        return Err("there are none, so no call could be valid; leave the tool out instead".into());
    }
    for value in values {
        if schema.has("enum") && !schema.list("enum").contains(value) {
            return Err(format!("{value} is not one of the parameter's own values"));
        }
        let kind = schema.text("type");
        let fits = match kind {
            "string" => value.is_string(),
            "integer" | "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            _ => true,
        };
        if !fits {
            return Err(format!("{value} is not of type {kind}"));
        }
    }
    if schema.rust.unchecked == Some(Unchecked::AnyValue) {
        (schema.rust.unchecked, schema.any_of) = (None, None);
    }
    schema.set("enum", distinct(values));
    Ok(arguments)
}
