//! Spellings that some API or client refuses, rewritten with no change of meaning.

use serde_json::{Value, json};
use tool_schema::raw::{self, Place, list};

use super::walk::{Node, child_path, children, is_type, take};
use super::{Lowering, Unsupported, drafts, mark};

/// Removes `$schema` and numeric formats, and rewrites boolean schemas and what older drafts spell otherwise.
pub(super) fn basic(tool: &mut Lowering) -> Result<(), Unsupported> {
    if !tool.schema.is_object() {
        return Err(Unsupported::new(
            "",
            "its input schema is not a JSON object",
        ));
    }
    drafts::upgrade(tool);
    tool.try_visit(|_, node, path| {
        node.retain(|key, _| {
            !matches!(key.as_str(), "$schema" | "$id" | "$comment") && !mark::is_mark(key)
        });
        if has_type(node, "integer") || has_type(node, "number") {
            take(node, "format");
        }
        if node.get("items") == Some(&Value::Bool(false)) {
            take(node, "items");
            let positions = list(node.get("prefixItems")).len();
            let most = node.entry("maxItems").or_insert(positions.into());
            if most.as_f64() > Some(positions as f64) {
                *most = positions.into();
            }
        }
        for (path, child) in children(node, path) {
            match child {
                Value::Bool(true) => *child = any_value(),
                Value::Bool(false) => *child = json!({"not": {}}),
                Value::Object(_) => {}
                _ => return Err(not_a_schema(child, &path)),
            }
        }
        // `children` skips a list that stands where a single schema belongs.
        for (key, child) in node.iter().filter(|(_, child)| child.is_array()) {
            if let Some(path) = child_path(path, key, Place::Only, child) {
                return Err(not_a_schema(child, &path));
            }
        }
        Ok(())
    })
}

fn not_a_schema(child: &Value, path: &str) -> Unsupported {
    Unsupported::new(path, format!("{child} at {path:?} is not a schema"))
}

/// Makes sure that the root is an object with `properties`.
pub(super) fn object_root(tool: &mut Lowering) -> Result<(), Unsupported> {
    match &mut tool.schema {
        Value::Object(root) if !root.contains_key("type") || has_type(root, "object") => {
            root.insert("type".into(), "object".into());
            root.entry("properties").or_insert(json!({}));
            Ok(())
        }
        other => {
            let found = &other["type"];
            let reason = format!(r#"its input schema has the type {found}, not "object""#);
            Err(Unsupported::new("", reason))
        }
    }
}

/// Gives every list `items` that take any value.
pub(super) fn fill_items(tool: &mut Lowering) -> Result<(), Unsupported> {
    if let Value::Object(root) = &mut tool.schema {
        raw::fill_items(root);
    }
    Ok(())
}

/// Gives every list `items`, and every object `properties`.
pub(super) fn fill_missing(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|_, node, _| {
        if has_type(node, "array") {
            node.entry("items")
                .or_insert(json!({"description": "Any value."}));
        }
        if is_type(node, "object") && !node.contains_key("properties") {
            node.insert("properties".into(), json!({}));
            // Servers with constrained decoding would read empty `properties` as "no keys".
            node.entry("additionalProperties").or_insert(true.into());
        }
        Ok(())
    })
}

fn has_type(node: &Node, kind: &str) -> bool {
    is_type(node, kind) || list(node.get("type")).iter().any(|name| name == kind)
}

fn any_value() -> Value {
    let kinds = ["string", "number", "boolean", "array", "object", "null"];
    json!({"anyOf": kinds.map(|kind| json!({"type": kind}))})
}
