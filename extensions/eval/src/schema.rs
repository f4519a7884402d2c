//! What an input schema says of the arguments that a case expects.

use serde_json::{Value, json};
use tool_runtime::{Declaration, Registry, Tool};

const MOST_FORMS: usize = 32;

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

fn fill(root: &Value, schema: &Value, value: &mut Value) {
    let all = forms(root, schema);
    match value {
        Value::Array(items) => {
            if let Some(each) = all.iter().find_map(|form| form.get("items")) {
                items.iter_mut().for_each(|item| fill(root, each, item));
            }
        }
        Value::Object(fields) => {
            let declared = || all.iter().filter_map(|form| form["properties"].as_object());
            for (key, field) in fields.iter_mut() {
                if let Some(property) = declared().find_map(|properties| properties.get(key)) {
                    fill(root, property, field);
                }
            }
            // A default is taken as it stands, since a recursive one would never end.
            for (key, property) in declared().flatten() {
                if let Some(default) = forms(root, property)
                    .iter()
                    .find_map(|form| form.get("default"))
                {
                    fields.entry(key).or_insert_with(|| default.clone());
                }
            }
        }
        _ => {}
    }
}

/// `schema`, and the schemas that hold wherever it does for a value other than null.
fn forms<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let mut forms = vec![schema];
    for at in 0..MOST_FORMS {
        let Some(&form) = forms.get(at) else { break };
        let list = |key: &str| form[key].as_array().into_iter().flatten();
        let pointer = form["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
        forms.extend(pointer.and_then(|pointer| root.pointer(pointer)));
        forms.extend(list("allOf"));
        let mut choices = (list("anyOf").chain(list("oneOf"))).filter(|one| one["type"] != "null");
        if let (Some(only), None) = (choices.next(), choices.next()) {
            forms.push(only);
        }
    }
    forms
}
