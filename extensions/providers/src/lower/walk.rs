//! Moving about in a schema by position, so that a property named like a keyword is left alone.

use serde_json::{Map, Value};

pub(super) type Node = Map<String, Value>;

/// The schemas directly inside `node`, each with its parameter path.
pub(super) fn children<'a>(node: &'a mut Node, path: &str) -> Vec<(String, &'a mut Value)> {
    let below = |name: &str| {
        if path.is_empty() {
            name.to_owned()
        } else {
            format!("{path}.{name}")
        }
    };
    let mut found = Vec::new();
    for (key, value) in node {
        match (key.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(map)) => {
                found.extend(map.iter_mut().map(|(name, schema)| (below(name), schema)));
            }
            ("patternProperties" | "dependentSchemas", Value::Object(map)) => {
                found.extend(map.values_mut().map(|schema| (below("*"), schema)));
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(all)) => {
                found.extend(all.iter_mut().map(|schema| (path.to_owned(), schema)));
            }
            ("prefixItems", Value::Array(all)) => {
                found.extend(
                    all.iter_mut()
                        .enumerate()
                        .map(|(place, schema)| (format!("{path}[{place}]"), schema)),
                );
            }
            ("items" | "contains", schema) => found.push((format!("{path}[]"), schema)),
            ("additionalProperties" | "propertyNames", schema @ Value::Object(_)) => {
                found.push((below("*"), schema))
            }
            ("not" | "if" | "then" | "else", schema) => found.push((path.to_owned(), schema)),
            _ => {}
        }
    }
    found
}

/// Calls `see` on every schema, each before those inside it.
pub(crate) fn visit(schema: &mut Value, see: &mut dyn FnMut(&mut Node, &str)) {
    fn at(schema: &mut Value, path: &str, see: &mut dyn FnMut(&mut Node, &str)) {
        if let Value::Object(node) = schema {
            see(node, path);
            for (path, child) in children(node, path) {
                at(child, &path, see);
            }
        }
    }
    at(schema, "", see);
}

/// Removes a key and keeps the order of the rest, which `Map::remove` does not.
pub(crate) fn take(node: &mut Node, key: &str) -> Option<Value> {
    let value = node.get_mut(key)?.take();
    node.retain(|name, _| name != key);
    Some(value)
}

pub(crate) fn list(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// What the schema's `$ref` points to.
pub(crate) fn target<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    root.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?)
}

pub(super) fn is(node: &Node, kind: &str) -> bool {
    node.get("type").is_some_and(|name| name == kind)
}

pub(super) fn properties(node: &Node) -> impl Iterator<Item = (&String, &Value)> {
    node.get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
}

pub(super) fn requires(node: &Node, name: &str) -> bool {
    list(node.get("required"))
        .iter()
        .any(|required| required == name)
}

pub(super) fn into_node(schema: Value) -> Node {
    match schema {
        Value::Object(node) => node,
        _ => Node::new(),
    }
}

/// Adds a sentence to the description.
pub(super) fn say(node: &mut Node, sentence: &str) {
    let mut text = node
        .get("description")
        .and_then(Value::as_str)
        .unwrap_or_default()
        .to_owned();
    append(&mut text, sentence);
    node.insert("description".into(), text.into());
}

pub(crate) fn append(text: &mut String, sentence: &str) {
    if text.contains(sentence) {
        return;
    }
    text.truncate(text.trim_end().len());
    text.push_str(match text.chars().last() {
        None => "",
        Some(_) if text.contains('\n') => "\n",
        Some(last) if last.is_alphanumeric() => ". ",
        Some(_) => " ",
    });
    text.push_str(sentence);
}
