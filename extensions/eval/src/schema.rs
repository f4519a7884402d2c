//! What an input schema says of the arguments that a case expects.

use serde_json::{Value, json};
use tool_runtime::{Declaration, Registry, Tool};
use tool_schema::raw::{self, Unions};

/// Checks calls against `schema`, without repair. `None` if the runtime cannot enforce it.
pub(crate) fn checker(name: &str, schema: Value) -> Option<Registry<()>> {
    let bare = Declaration::new(name, "Checks.", schema);
    let tool = Tool::dynamic(bare, |(), arguments| async { Ok(arguments) });
    Registry::builder().tools(tool).repair(false).build().ok()
}

/// As [`checker`], for some of a call's arguments: nothing is required.
pub(crate) fn partial_checker(name: &str, schema: &Value) -> Option<Registry<()>> {
    let mut partial = json!({"type": "object"});
    for key in ["properties", "$defs", "definitions"] {
        if let Some(part) = schema.get(key) {
            partial[key] = part.clone();
        }
    }
    checker(name, partial)
}

/// Whether `key` is surely no parameter. A schema that lists its parameters and is silent on
/// others has no others that a model could know of.
pub(crate) fn lacks(schema: &Value, key: &str) -> bool {
    let composed = ["allOf", "anyOf", "oneOf", "$ref", "patternProperties"];
    let lists_all = match schema.get("additionalProperties") {
        Some(rest) => *rest == false,
        None => schema.get("properties").is_some(),
    };
    lists_all
        && schema["properties"].get(key).is_none()
        && composed.iter().all(|key| schema.get(key).is_none())
}

/// Whether the parameter's own `type` rules out text.
pub(crate) fn is_never_text(schema: &Value, key: &str) -> bool {
    match &schema["properties"][key]["type"] {
        Value::String(name) => name != "string",
        Value::Array(names) => names.iter().all(|name| name != "string"),
        _ => false,
    }
}

/// `arguments` with the declared defaults, at any depth. The runtime fills in none for a dynamic tool.
pub(crate) fn with_defaults(schema: &Value, arguments: &Value) -> Value {
    let mut filled = arguments.clone();
    fill(schema, schema, &mut filled);
    filled
}

fn fill<'s>(root: &'s Value, schema: &'s Value, value: &mut Value) {
    let branches = |schema| raw::branches(root, [schema], Unions::Optional);
    match value {
        Value::Array(items) => {
            if let Some(each) = branches(schema).find_map(|branch| branch.get("items")) {
                items.iter_mut().for_each(|item| fill(root, each, item));
            }
        }
        Value::Object(fields) => {
            let declared: Vec<_> = branches(schema)
                .filter_map(|branch| branch["properties"].as_object())
                .collect();
            for (key, field) in fields.iter_mut() {
                if let Some(property) = declared.iter().find_map(|properties| properties.get(key)) {
                    fill(root, property, field);
                }
            }
            // A default is not itself filled in, since a recursive one would never end.
            for (key, property) in declared.into_iter().flatten() {
                if let Some(default) = branches(property).find_map(|branch| branch.get("default")) {
                    fields.entry(key).or_insert_with(|| default.clone());
                }
            }
        }
        _ => {}
    }
}
