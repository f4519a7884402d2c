//! Objects and maps, as the strict dialects want them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::walk::{Node, into_node, is, list, properties, requires, say, take, target, visit};
use super::{Lowering, Unfit, keywords, mark};
use crate::LossKind;
use crate::names::{Alphabet, Names};

/// A map becomes a list of `{key, value}`. Closing it would leave it no key at all.
pub(super) fn maps_as_pairs(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|tool, node, path| {
        let others = node
            .get("additionalProperties")
            .filter(|schema| schema.is_object());
        let patterns = node
            .get("patternProperties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let mut entries: Vec<_> = patterns
            .map(|(pattern, value)| (json!({"type": "string", "pattern": pattern}), value))
            .collect();
        entries.extend(others.map(|value| (json!({"type": "string"}), value)));
        let Some((key, value)) = entries.pop().filter(|_| is(node, "object")) else {
            return Ok(());
        };
        if path.is_empty()
            || !entries.is_empty()
            || properties(node).next().is_some()
            || !list(node.get("required")).is_empty()
        {
            return Err(Unfit::new(path, "it takes keys beside those that it lists"));
        }
        let (mut key, value) = (into_node(key), value.clone());
        if let Some(rules) = take(node, "propertyNames") {
            super::unions::absorb(&mut key, into_node(rules));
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
        say(
            node,
            "Send it as a list of key and value pairs, each key once.",
        );
        tool.lose(path, LossKind::Pairs, "a map is sent as pairs");
        Ok(())
    })?;
    let root = tool.schema.clone();
    tool.each(|_, node, path| {
        let lists: Vec<_> = leaves(&root, list(node.get("anyOf")))
            .into_iter()
            .filter(|leaf| leaf["type"] == "array")
            .collect();
        let maps = lists
            .iter()
            .filter(|leaf| leaf.get(mark::PAIRS).is_some())
            .count();
        match maps > 0 && maps < lists.len() {
            true => Err(Unfit::new(
                path,
                "a map sent as pairs could not be told from a list",
            )),
            false => Ok(()),
        }
    })
}

/// The schemas that a value may take, through unions and references.
fn leaves<'a>(root: &'a Value, branches: &'a [Value]) -> Vec<&'a Value> {
    let (mut found, mut waiting): (Vec<&Value>, Vec<_>) = (Vec::new(), branches.iter().collect());
    while let Some(schema) = waiting.pop() {
        if !found.iter().any(|seen| std::ptr::eq(*seen, schema)) {
            found.push(schema);
            waiting.extend(list(schema.get("anyOf")).iter().chain(target(root, schema)));
        }
    }
    found
}

/// Refuses a value whose shape is left open.
pub(super) fn typed(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|tool, node, path| {
        // What is inside these is no shape of a value, and goes into words in any case.
        keywords::keep_in(tool, node, path, |key, _| {
            !matches!(
                key,
                "not"
                    | "allOf"
                    | "oneOf"
                    | "if"
                    | "then"
                    | "else"
                    | "contains"
                    | "propertyNames"
                    | "dependentSchemas"
            )
        });
        let closed = node.get("additionalProperties") == Some(&Value::Bool(false));
        let no_arguments = path.is_empty() && !node.contains_key("additionalProperties");
        let mut required = list(node.get("required")).iter();
        let reason = if !["type", "anyOf", "$ref"]
            .iter()
            .any(|key| node.contains_key(*key))
        {
            "it takes any value"
        } else if is(node, "array") && !node.contains_key("items") {
            "it can hold values of any shape"
        } else if is(node, "object")
            && !closed
            && !no_arguments
            && properties(node).next().is_none()
        {
            "it takes any object"
        } else if required.any(|name| !properties(node).any(|(listed, _)| name == listed)) {
            "it requires a property that it does not describe"
        } else {
            return Ok(());
        };
        Err(Unfit::new(path, reason))
    })
}

pub(super) fn close(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|tool, node, path| {
        if is(node, "object") {
            node.entry("properties").or_insert(json!({}));
            if node.insert("additionalProperties".into(), false.into()) != Some(false.into()) {
                tool.lose(path, LossKind::Closed, "an open object is closed");
            }
        }
        Ok(())
    })
}

/// Every property is required, and null stands for leaving an optional one out.
pub(super) fn require_all(tool: &mut Lowering) -> Result<(), Unfit> {
    let root = tool.schema.clone();
    tool.each(|_, node, path| {
        if !is(node, "object") {
            return Ok(());
        }
        let mut all = take(node, "properties").map(into_node).unwrap_or_default();
        for (name, schema) in all.iter_mut().filter(|(name, _)| !requires(node, name)) {
            if leaves(&root, std::slice::from_ref(schema))
                .iter()
                .any(|leaf| leaf["type"] == "null")
            {
                let path = format!("{path}{}{name}", if path.is_empty() { "" } else { "." });
                return Err(Unfit::new(
                    &path,
                    "null and leaving it out mean different things",
                ));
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
    outer.insert(mark::FORCED.into(), true.into());
    say(&mut outer, "Send null to omit it.");
    outer
}

/// Claude may skip an optional property that is listed before a required one.
pub(super) fn required_first(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|_, node, _| {
        let mut all: Vec<_> = properties(node)
            .map(|(name, schema)| (name.clone(), schema.clone()))
            .collect();
        all.sort_by_key(|(name, _)| !requires(node, name));
        if let Some(listed) = node.get_mut("properties") {
            *listed = all.into_iter().collect();
        }
        Ok(())
    })
}

/// Gives a property that the API would refuse another name, the same throughout the tool.
pub(super) fn rename(tool: &mut Lowering, alphabet: Alphabet) -> Result<(), Unfit> {
    let mut declared = BTreeSet::new();
    visit(&mut tool.schema, &mut |node, _| {
        declared.extend(properties(node).map(|(name, _)| name.clone()))
    });
    let names = Names::new(declared.iter().map(String::as_str), alphabet);
    if names.is_empty() {
        return Ok(());
    }
    tool.each(|tool, node, path| {
        let mut back = Node::new();
        let mut send = |name: &str| {
            let sent = names.sent(name).to_owned();
            if sent != name {
                tool.lose(path, LossKind::Renamed, format!("{name} is sent as {sent}"));
                back.insert(sent.clone(), name.into());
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
        if !back.is_empty() {
            node.insert(mark::NAMES.into(), back.into());
        }
        Ok(())
    })?;
    tool.properties = names;
    Ok(())
}
