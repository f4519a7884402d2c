//! Helpers to walk, read and edit a schema while it is lowered.

use std::collections::HashSet;

use serde_json::Value;
use tool_schema::raw::{self, Place, list, members};
use tool_schema::text::{append_once, join_path};

pub(super) type Node = raw::Keywords;

/// The schemas directly inside `node` that are lowered, each with its parameter path.
pub(super) fn children<'a>(node: &'a mut Node, path: &str) -> Vec<(String, &'a mut Value)> {
    raw::subschemas_mut(node)
        .into_iter()
        .filter_map(|(key, place, child)| Some((child_path(path, key, place, child)?, child)))
        .collect()
}

/// The parameter path of a subschema, or `None` for one that lowering leaves alone.
pub(super) fn child_path(path: &str, key: &str, place: Place<'_>, child: &Value) -> Option<String> {
    Some(match (key, place) {
        ("properties" | "$defs" | "definitions", Place::Name(name)) => join_path(path, name),
        ("patternProperties" | "dependentSchemas", Place::Name(_)) => join_path(path, "*"),
        ("additionalProperties" | "unevaluatedProperties" | "propertyNames", Place::Only)
            if child.is_object() =>
        {
            join_path(path, "*")
        }
        ("unevaluatedItems", Place::Only) if child.is_object() => format!("{path}[]"),
        ("prefixItems", Place::Index(index)) => format!("{path}[{index}]"),
        ("items" | "contains", Place::Only) => format!("{path}[]"),
        ("anyOf" | "oneOf" | "allOf", Place::Index(_)) => path.to_owned(),
        ("not" | "if" | "then" | "else", Place::Only) => path.to_owned(),
        _ => return None,
    })
}

/// Calls `visitor` on every schema, each before those inside it.
pub(crate) fn visit(schema: &mut Value, visitor: &mut dyn FnMut(&mut Node, &str)) {
    fn visit_at(schema: &mut Value, path: &str, visitor: &mut dyn FnMut(&mut Node, &str)) {
        if let Value::Object(node) = schema {
            visitor(node, path);
            for (path, child) in children(node, path) {
                visit_at(child, &path, visitor);
            }
        }
    }
    visit_at(schema, "", visitor);
}

/// Removes a key and keeps the order of the rest, which `Map::remove` does not.
pub(crate) fn take(node: &mut Node, key: &str) -> Option<Value> {
    let value = node.get_mut(key)?.take();
    node.retain(|name, _| name != key);
    Some(value)
}

/// The values of `const` or `enum`, which are none if the schema has neither.
pub(crate) fn allowed_values(schema: &Value) -> &[Value] {
    let constant = schema.get("const");
    constant.map_or(list(schema.get("enum")), std::slice::from_ref)
}

pub(super) fn is_type(node: &Node, kind: &str) -> bool {
    node.get("type").is_some_and(|name| name == kind)
}

pub(super) fn properties(node: &Node) -> impl Iterator<Item = (&String, &Value)> {
    members(node.get("properties"))
}

pub(super) fn required(node: &Node) -> HashSet<&str> {
    raw::strings(node.get("required")).collect()
}

pub(super) fn into_node(schema: Value) -> Node {
    match schema {
        Value::Object(node) => node,
        _ => Node::new(),
    }
}

pub(super) fn description(node: &Node) -> &str {
    let text = node.get("description").and_then(Value::as_str);
    text.unwrap_or_default()
}

/// Adds a sentence to the description.
pub(super) fn add_sentence(node: &mut Node, sentence: &str) {
    let mut text = description(node).to_owned();
    append_once(&mut text, sentence);
    node.insert("description".into(), text.into());
}
