//! Moves the keywords that a dialect does not support into the description.

use serde_json::Value;
use tool_schema::raw::{list, members, strings};

use super::walk::{Node, add_sentence, description, into_node, take, visit};
use super::{Lowering, Unsupported, mark};
use crate::loss::LossKind;

type IsSupported = fn(&str, &Value) -> bool;

/// Keeps the keywords that are `supported`, and moves the rest into the description.
pub(super) fn retain(tool: &mut Lowering, supported: IsSupported) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        retain_in(tool, node, path, supported);
        Ok(())
    })
}

/// Some models take only the three basic keywords at the root.
pub(super) fn bare_root(tool: &mut Lowering) -> Result<(), Unsupported> {
    let mut root = into_node(tool.schema.take());
    retain_in(tool, &mut root, "", |key, _| {
        matches!(key, "type" | "properties" | "required" | "description")
    });
    tool.schema = root.into();
    Ok(())
}

pub(super) fn retain_in(tool: &mut Lowering, node: &mut Node, path: &str, supported: IsSupported) {
    let refused = node
        .iter()
        .filter(|(key, value)| !mark::is_mark(key) && !supported(key, value));
    for key in refused.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        let Some(sentence) = take(node, &key).and_then(|value| sentence(&key, &value)) else {
            continue;
        };
        // The runtime has already put defaults and examples in the description.
        let described = match key.as_str() {
            "default" => description(node).contains("Default: "),
            "examples" => description(node).contains("Example"),
            _ => false,
        };
        if !described {
            add_sentence(node, &sentence);
        }
        tool.add_loss(path, LossKind::Described, format!("{key} is told in words"));
    }
}

pub(super) fn is_annotation(key: &str) -> bool {
    matches!(
        key,
        "description" | "title" | "default" | "examples" | "deprecated" | "readOnly" | "writeOnly"
    ) || key.starts_with("x-")
}

/// Whether a keyword combines schemas in a way that a union cannot express.
pub(super) fn is_logic(key: &str) -> bool {
    matches!(key, "allOf" | "not" | "if" | "then" | "else")
}

/// `None` for a keyword that tells a model nothing.
fn sentence(key: &str, value: &Value) -> Option<String> {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    let plural = if *value == 1 { "" } else { "s" };
    let values = || join_items(value, Value::to_string, ", ");
    Some(match key {
        "minimum" => format!("At least {value}."),
        "maximum" => format!("At most {value}."),
        "exclusiveMinimum" => format!("More than {value}."),
        "exclusiveMaximum" => format!("Less than {value}."),
        "multipleOf" => format!("A multiple of {value}."),
        "minLength" => format!("At least {value} character{plural}."),
        "maxLength" => format!("At most {value} character{plural}."),
        "minItems" => format!("At least {value} item{plural}."),
        "maxItems" => format!("At most {value} item{plural}."),
        "minProperties" => format!("At least {value} key{plural}."),
        "maxProperties" => format!("At most {value} key{plural}."),
        "uniqueItems" if *value == true => "No item twice.".to_owned(),
        "deprecated" if *value == true => "Deprecated.".to_owned(),
        "pattern" => format!("Matches /{text}/."),
        "format" => format!("Format: {text}."),
        "default" if !value.is_null() => format!("Default: {value}."),
        "examples" => format!("Examples: {}.", values()),
        "enum" => format!("One of {}.", values()),
        "const" => format!("Exactly {value}."),
        "not" => format!("Not {}.", summarize(value)),
        "additionalProperties" if value.is_object() => {
            format!("Any other key holds: {}.", summarize(value))
        }
        "propertyNames" => format!("Each key is: {}.", summarize(value)),
        "patternProperties" => {
            let rules = value.as_object()?.iter();
            let rules = rules.map(|(pattern, schema)| {
                format!(
                    "A key that matches /{pattern}/ holds: {}.",
                    summarize(schema)
                )
            });
            rules.collect::<Vec<_>>().join(" ")
        }
        "dependentRequired" => {
            let rules = members(Some(value)).filter_map(|(key, names)| {
                let names: Vec<_> = strings(Some(names)).collect();
                (!names.is_empty())
                    .then(|| format!("If {key} is given, also give {}.", names.join(" and ")))
            });
            rules.reduce(|all, rule| format!("{all} {rule}"))?
        }
        "dependentSchemas" => members(Some(value))
            .map(|(key, schema)| format!("If {key} is given, also: {}.", summarize(schema)))
            .reduce(|all, rule| format!("{all} {rule}"))?,
        "unevaluatedProperties" if *value == false => "No other key.".to_owned(),
        "unevaluatedItems" if *value == false => "No other item.".to_owned(),
        "unevaluatedProperties" if value.is_object() => {
            format!("Any other key holds: {}.", summarize(value))
        }
        "unevaluatedItems" if value.is_object() => {
            format!("Any other item is: {}.", summarize(value))
        }
        "allOf" => format!("Also: {}.", join_items(value, summarize, " and ")),
        "oneOf" | "if" | "then" | "else" | "contains" | "minContains" | "maxContains"
        | "contentEncoding" | "contentMediaType" => {
            format!("JSON Schema {key}: {value}.")
        }
        _ => return None,
    })
}

fn join_items(items: &Value, show: fn(&Value) -> String, separator: &str) -> String {
    let shown: Vec<_> = list(Some(items)).iter().map(show).collect();
    shown.join(separator)
}

/// The shortest text that says all of a schema: a type, a constant, a choice of those, or its JSON.
pub(super) fn summarize(schema: &Value) -> String {
    let only = schema
        .as_object()
        .filter(|node| node.len() == 1)
        .and_then(|node| node.iter().next());
    match only.map(|(key, value)| (key.as_str(), value)) {
        Some(("type", Value::String(kind))) => kind.clone(),
        Some(("const", value)) => value.to_string(),
        Some(("anyOf", branches @ Value::Array(_))) => join_items(branches, summarize, " or "),
        _ => {
            let mut schema = schema.clone();
            visit(&mut schema, &mut |node, _| {
                node.retain(|key, _| !mark::is_mark(key));
                node.retain(|key, value| key != "additionalProperties" || *value != false)
            });
            schema.to_string()
        }
    }
}
