//! Brings the spellings of older drafts to those of 2020-12, and references to plain pointers.

use serde_json::{Value, json};
use tool_schema::raw;
use tool_schema::references::{DYNAMIC, localize};

use super::Lowering;
use super::walk::{Node, add_sentence, into_node, take};
use crate::loss::LossKind;

/// Rewrites every schema, and each pointer that led through a keyword that is renamed.
pub(super) fn upgrade(tool: &mut Lowering) {
    localize(&mut tool.schema);
    let source = tool.schema.clone();
    let mut losses = Vec::new();
    each_schema(&mut tool.schema, &mut |node| {
        for keyword in DYNAMIC {
            if let Some(first) = take(node, keyword) {
                node.entry("$ref").or_insert(first);
                losses.push((
                    LossKind::Loosened,
                    "a dynamic reference is sent as a plain one",
                ));
            }
        }
        if let Some(Value::String(reference)) = node.get_mut("$ref")
            && let Some(moved) = moved_pointer(&source, reference)
        {
            *reference = moved;
        }
        // A validator has the meta-schemas built in, but a model API does not.
        if let Some(Value::String(reference)) = node.get("$ref").cloned()
            && reference.split('/').nth(2) == Some("json-schema.org")
        {
            take(node, "$ref");
            add_sentence(node, &format!("Fits the JSON Schema at {reference}."));
            losses.push((LossKind::Described, "a meta-schema is told in words"));
        }
        // Nothing refers to these any more, and an inlined copy would repeat them.
        node.retain(|key, _| {
            !matches!(
                key.as_str(),
                "$anchor" | "$dynamicAnchor" | "$recursiveAnchor"
            )
        });
        tuples(node);
        dependencies(node);
        exclusive_bounds(node);
    });
    for (kind, detail) in losses {
        tool.add_loss("", kind, detail);
    }
}

/// Unlike `walk::visit`, this leaves out no keyword, since a reference may point under any.
fn each_schema(schema: &mut Value, change: &mut dyn FnMut(&mut Node)) {
    if let Value::Object(node) = schema {
        change(node);
        for (_, _, inner) in raw::subschemas_mut(node) {
            each_schema(inner, change);
        }
    }
}

/// zod refers to a schema that it has used before by its place, as in `#/properties/spot/items/0`.
fn moved_pointer(source: &Value, reference: &str) -> Option<String> {
    let (mut at, mut moved, mut is_name) = (source, "#".to_owned(), false);
    for step in reference.strip_prefix("#/")?.split('/') {
        moved.push('/');
        moved.push_str(match step {
            _ if is_name => step,
            "items" if at["items"].is_array() => "prefixItems",
            "additionalItems" if at["items"].is_array() => "items",
            "dependencies" => "dependentSchemas",
            _ => step,
        });
        is_name = !is_name
            && matches!(
                step,
                "properties"
                    | "patternProperties"
                    | "dependentSchemas"
                    | "dependencies"
                    | "$defs"
                    | "definitions"
            );
        at = raw::resolve(at, &format!("#/{step}"))?;
    }
    Some(moved)
}

fn tuples(node: &mut Node) {
    let rest = take(node, "additionalItems");
    if node.get("items").is_some_and(Value::is_array) {
        let positions = take(node, "items");
        node.extend(positions.map(|positions| ("prefixItems".to_owned(), positions)));
        node.extend(rest.map(|rest| ("items".to_owned(), rest)));
    }
}

fn dependencies(node: &mut Node) {
    for (key, rule) in take(node, "dependencies")
        .map(into_node)
        .unwrap_or_default()
    {
        let keyword = if rule.is_array() {
            "dependentRequired"
        } else {
            "dependentSchemas"
        };
        if let Value::Object(rules) = node.entry(keyword).or_insert(json!({})) {
            rules.entry(key).or_insert(rule);
        }
    }
}

/// Draft 4 writes `"minimum": 0, "exclusiveMinimum": true`.
fn exclusive_bounds(node: &mut Node) {
    for (flag, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if node.get(flag).is_some_and(Value::is_boolean)
            && take(node, flag) == Some(true.into())
            && let Some(limit) = take(node, bound)
        {
            node.insert(flag.into(), limit);
        }
    }
}
