//! Spellings that some API or client refuses, rewritten with no change of meaning.

use serde_json::{Value, json};

use super::walk::{Node, children, is, list, take};
use super::{Lowering, Unfit, mark};

/// No boolean schemas, `$schema`, numeric formats or draft-07 tuples.
pub(super) fn plain(tool: &mut Lowering) -> Result<(), Unfit> {
    if !tool.schema.is_object() {
        return Err(Unfit::new("", "its input schema is not a JSON object"));
    }
    tool.each(|_, node, path| {
        node.retain(|key, _| {
            !matches!(key.as_str(), "$schema" | "$id" | "$comment") && !mark::is_mark(key)
        });
        if has_type(node, "integer") || has_type(node, "number") {
            take(node, "format");
        }
        if node.get("items").is_some_and(Value::is_array) {
            let places = take(node, "items");
            let rest = take(node, "additionalItems");
            node.extend(places.map(|places| ("prefixItems".to_owned(), places)));
            node.extend(rest.map(|rest| ("items".to_owned(), rest)));
        }
        if node.get("items") == Some(&Value::Bool(false)) {
            take(node, "items");
            let places = list(node.get("prefixItems")).len();
            node.entry("maxItems").or_insert(places.into());
        }
        for (path, child) in children(node, path) {
            match child {
                Value::Bool(true) => *child = any_value(),
                Value::Bool(false) => *child = json!({"not": {}}),
                Value::Object(_) => {}
                _ => {
                    return Err(Unfit::new(
                        &path,
                        format!("{child} at {path:?} is not a schema"),
                    ));
                }
            }
        }
        Ok(())
    })
}

/// The root is an object and has `properties`.
pub(super) fn object_root(tool: &mut Lowering) -> Result<(), Unfit> {
    match &mut tool.schema {
        Value::Object(root) if !root.contains_key("type") || has_type(root, "object") => {
            root.insert("type".into(), "object".into());
            root.entry("properties").or_insert(json!({}));
            Ok(())
        }
        other => {
            let found = &other["type"];
            let reason = format!(r#"its input schema has the type {found}, not "object""#);
            Err(Unfit::new("", reason))
        }
    }
}

/// Every list has `items`, and every object `properties`.
pub(super) fn complete(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|_, node, _| {
        if has_type(node, "array") {
            node.entry("items")
                .or_insert(json!({"description": "Any value."}));
        }
        if is(node, "object") && !node.contains_key("properties") {
            node.insert("properties".into(), json!({}));
            // Grammar-bound servers would read an empty list of properties as "no keys".
            node.entry("additionalProperties").or_insert(true.into());
        }
        Ok(())
    })
}

fn has_type(node: &Node, kind: &str) -> bool {
    is(node, kind) || list(node.get("type")).iter().any(|name| name == kind)
}

fn any_value() -> Value {
    let kinds = ["string", "number", "boolean", "array", "object", "null"];
    json!({"anyOf": kinds.map(|kind| json!({"type": kind}))})
}
