//! Objects and maps, as the strict dialects want them.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};
use tool_schema::raw::{list, members, strings, target};
use tool_schema::text::join_path;

use super::walk::{Node, add_sentence, into_node, is_type, properties, required, take, visit};
use super::{Lowering, Unsupported, keywords, mark};
use crate::loss::LossKind;
use crate::names::{Charset, Names};

/// A map becomes a list of `{key, value}`. As a closed object it could hold no key at all.
pub(super) fn maps_as_pairs(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        let others = node
            .get("additionalProperties")
            .filter(|schema| schema.is_object());
        let mut entries: Vec<_> = members(node.get("patternProperties"))
            .map(|(pattern, value)| (json!({"type": "string", "pattern": pattern}), value))
            .collect();
        entries.extend(others.map(|value| (json!({"type": "string"}), value)));
        let Some((key, value)) = entries.pop().filter(|_| is_type(node, "object")) else {
            return Ok(());
        };
        if path.is_empty()
            || !entries.is_empty()
            || properties(node).next().is_some()
            || !list(node.get("required")).is_empty()
        {
            return Err(Unsupported::new(
                path,
                "it takes keys beside those that it lists",
            ));
        }
        let (mut key, value) = (into_node(key), value.clone());
        if let Some(rules) = take(node, "propertyNames") {
            super::unions::merge(&mut key, into_node(rules));
        }
        node.retain(|key, _| {
            !matches!(
                key.as_str(),
                "properties" | "required" | "additionalProperties" | "patternProperties"
            )
        });
        node.extend(into_node(json!({
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"key": key, "value": value},
                "required": ["key", "value"],
                "additionalProperties": false,
            },
            mark::PAIRS: true,
        })));
        add_sentence(
            node,
            "Send it as a list of key and value pairs, each key once.",
        );
        tool.add_loss(path, LossKind::Pairs, "a map is sent as pairs");
        Ok(())
    })?;
    let root = tool.schema.clone();
    tool.try_visit(|_, node, path| {
        let (maps, lists): (Vec<_>, Vec<_>) = reachable(&root, list(node.get("anyOf")))
            .into_iter()
            .filter(|leaf| leaf["type"] == "array")
            .partition(|leaf| leaf.get(mark::PAIRS).is_some());
        if maps.is_empty() || lists.is_empty() {
            return Ok(());
        }
        let reason = "a map sent as pairs could not be told from a list";
        Err(Unsupported::new(path, reason))
    })
}

/// The schemas reachable through `anyOf` and `$ref`. Unlike `raw::branches`, it stays out of `allOf`.
fn reachable<'a>(root: &'a Value, branches: &'a [Value]) -> Vec<&'a Value> {
    let (mut found, mut pending): (Vec<&Value>, Vec<_>) = (Vec::new(), branches.iter().collect());
    let mut seen = HashSet::new();
    while let Some(schema) = pending.pop() {
        if seen.insert(std::ptr::from_ref(schema)) {
            found.push(schema);
            pending.extend(list(schema.get("anyOf")).iter().chain(target(root, schema)));
        }
    }
    found
}

/// Refuses a schema that does not give its value's full type.
pub(super) fn require_types(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        // The schemas under these need no type, and would move into the description later anyway.
        keywords::retain_in(tool, node, path, |key, _| {
            let others = ["oneOf", "contains", "propertyNames", "dependentSchemas"];
            !keywords::is_logic(key) && !others.contains(&key) && !key.starts_with("unevaluated")
        });
        let closed = node.get("additionalProperties") == Some(&Value::Bool(false));
        let no_arguments = path.is_empty() && !node.contains_key("additionalProperties");
        let listed = |name: &Value| node.get("properties")?.get(name.as_str()?);
        let mut required = list(node.get("required")).iter();
        let reason = if !["type", "anyOf", "$ref"]
            .iter()
            .any(|key| node.contains_key(*key))
        {
            "it takes any value"
        } else if is_type(node, "array") && !node.contains_key("items") {
            "it can hold values of any shape"
        } else if is_type(node, "object")
            && !closed
            && !no_arguments
            && properties(node).next().is_none()
        {
            "it takes any object"
        } else if required.any(|name| listed(name).is_none()) {
            "it requires a property that it does not describe"
        } else {
            return Ok(());
        };
        Err(Unsupported::new(path, reason))
    })
}

pub(super) fn close(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        if is_type(node, "object") {
            node.entry("properties").or_insert(json!({}));
            if node.insert("additionalProperties".into(), false.into()) != Some(false.into()) {
                tool.add_loss(path, LossKind::Closed, "an open object is closed");
            }
        }
        Ok(())
    })
}

/// Takes null from an optional property whose default it is, since leaving that out means the same.
pub(super) fn null_default_as_omitted(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|_, node, _| {
        let required: BTreeSet<_> = strings(node.get("required")).map(str::to_owned).collect();
        let all = node.get_mut("properties").and_then(Value::as_object_mut);
        for (name, schema) in all.into_iter().flatten() {
            if !required.contains(name)
                && schema.get("default").is_some_and(Value::is_null)
                && let Some(Value::Array(branches)) = schema.get_mut("anyOf")
                && branches.iter().any(|branch| branch["type"] != "null")
            {
                branches.retain(|branch| branch["type"] != "null");
            }
        }
        Ok(())
    })
}

/// Makes every property required, so that null stands for leaving an optional one out.
pub(super) fn require_all(tool: &mut Lowering) -> Result<(), Unsupported> {
    let root = tool.schema.clone();
    tool.try_visit(|_, node, path| {
        if !is_type(node, "object") {
            return Ok(());
        }
        let mut all = take(node, "properties").map(into_node).unwrap_or_default();
        let required = required(node);
        for (name, schema) in all
            .iter_mut()
            .filter(|(name, _)| !required.contains(name.as_str()))
        {
            if reachable(&root, std::slice::from_ref(schema))
                .iter()
                .any(|leaf| leaf["type"] == "null")
            {
                let reason = "null and leaving it out mean different things";
                return Err(Unsupported::new(&join_path(path, name), reason));
            }
            *schema = or_null(into_node(schema.take())).into();
        }
        let names = all.keys().cloned().collect();
        node.insert("properties".into(), all.into());
        node.insert("required".into(), names);
        Ok(())
    })
}

fn or_null(mut schema: Node) -> Node {
    let mut outer = Node::new();
    for key in ["description", "default"] {
        outer.extend(take(&mut schema, key).map(|value| (key.to_owned(), value)));
    }
    let mut branches = match take(&mut schema, "anyOf") {
        Some(Value::Array(branches)) => branches,
        _ => vec![schema.into()],
    };
    branches.push(json!({"type": "null"}));
    outer.insert("anyOf".into(), branches.into());
    outer.insert(mark::OPTIONAL.into(), true.into());
    add_sentence(&mut outer, "Send null to omit it.");
    outer
}

/// Claude may skip an optional property that is listed before a required one.
pub(super) fn required_first(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|_, node, _| {
        let mut all: Vec<_> = properties(node)
            .map(|(name, schema)| (name.clone(), schema.clone()))
            .collect();
        let required = required(node);
        all.sort_by_key(|(name, _)| !required.contains(name.as_str()));
        if let Some(listed) = node.get_mut("properties") {
            *listed = all.into_iter().collect();
        }
        Ok(())
    })
}

/// Gives a property that the API would refuse another name, the same throughout the tool.
pub(super) fn rename(tool: &mut Lowering, charset: Charset) -> Result<(), Unsupported> {
    let mut declared = BTreeSet::new();
    visit(&mut tool.schema, &mut |node, _| {
        declared.extend(properties(node).map(|(name, _)| name.clone()))
    });
    let names = Names::new(declared.iter().map(String::as_str), charset);
    if names.is_empty() {
        return Ok(());
    }
    tool.try_visit(|tool, node, path| {
        let mut originals = Node::new();
        let mut send = |name: &str| {
            let sent = names.wire_name(name).to_owned();
            if sent != name {
                tool.add_loss(path, LossKind::Renamed, format!("{name} is sent as {sent}"));
                originals.insert(sent.clone(), name.into());
            }
            sent
        };
        if let Some(Value::Object(all)) = node.get_mut("properties") {
            *all = std::mem::take(all)
                .into_iter()
                .map(|(name, schema)| (send(&name), schema))
                .collect();
        }
        if let Some(Value::Array(required)) = node.get_mut("required") {
            *required = required
                .iter()
                .filter_map(Value::as_str)
                .map(|name| send(name).into())
                .collect();
        }
        for keyword in ["dependentRequired", "dependentSchemas"] {
            if let Some(Value::Object(rules)) = node.get_mut(keyword) {
                for (name, mut rule) in std::mem::take(rules) {
                    for needed in rule.as_array_mut().into_iter().flatten() {
                        if let Value::String(needed) = needed {
                            *needed = send(needed);
                        }
                    }
                    rules.insert(send(&name), rule);
                }
            }
        }
        if !originals.is_empty() {
            node.insert(mark::NAMES.into(), originals.into());
        }
        Ok(())
    })?;
    tool.mapping.properties = names;
    Ok(())
}
