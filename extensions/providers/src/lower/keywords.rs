//! Keywords that a dialect has no place for, told in words.

use serde_json::Value;

use super::walk::{Node, into_node, list, say, take, visit};
use super::{Lowering, Unfit, mark, unmark};
use crate::LossKind;

type Carried = fn(&str, &Value) -> bool;

/// Keeps the keywords that are `carried`, and moves the rest into the description.
pub(super) fn keep(tool: &mut Lowering, carried: Carried) -> Result<(), Unfit> {
    tool.each(|tool, node, path| {
        keep_in(tool, node, path, carried);
        Ok(())
    })
}

/// Some models take only the three basic keywords at the root.
pub(super) fn bare_root(tool: &mut Lowering) -> Result<(), Unfit> {
    let mut root = into_node(tool.schema.take());
    keep_in(tool, &mut root, "", |key, _| {
        matches!(key, "type" | "properties" | "required" | "description")
    });
    tool.schema = root.into();
    Ok(())
}

pub(super) fn keep_in(tool: &mut Lowering, node: &mut Node, path: &str, carried: Carried) {
    let refused = node
        .iter()
        .filter(|(key, value)| !mark::is_mark(key) && !carried(key, value));
    for key in refused.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        let Some(sentence) = take(node, &key).and_then(|value| sentence(&key, &value)) else {
            continue;
        };
        let description = node
            .get("description")
            .and_then(Value::as_str)
            .unwrap_or_default();
        // The runtime has already put defaults and examples into words.
        let told = match key.as_str() {
            "default" => description.contains("Default: "),
            "examples" => description.contains("Example"),
            _ => false,
        };
        if !told {
            say(node, &sentence);
        }
        tool.lose(path, LossKind::Described, format!("{key} is told in words"));
    }
}

pub(super) fn is_annotation(key: &str) -> bool {
    matches!(
        key,
        "description" | "title" | "default" | "examples" | "deprecated" | "readOnly" | "writeOnly"
    ) || key.starts_with("x-")
}

/// `None` for a keyword that tells a model nothing.
fn sentence(key: &str, value: &Value) -> Option<String> {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    let plural = if *value == 1 { "" } else { "s" };
    let values = || {
        list(Some(value))
            .iter()
            .map(Value::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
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
        "not" => format!("Not {}.", sketch(value)),
        "additionalProperties" if value.is_object() => {
            format!("Any other key holds: {}.", sketch(value))
        }
        "propertyNames" => format!("Each key is: {}.", sketch(value)),
        "patternProperties" => {
            let rules = value.as_object()?.iter();
            let rules = rules.map(|(pattern, schema)| {
                format!("A key that matches /{pattern}/ holds: {}.", sketch(schema))
            });
            rules.collect::<Vec<_>>().join(" ")
        }
        "allOf" => {
            let parts: Vec<_> = list(Some(value)).iter().map(sketch).collect();
            format!("Also: {}.", parts.join(" and "))
        }
        "oneOf" | "if" | "then" | "else" | "contains" | "minContains" | "maxContains"
        | "dependentRequired" | "dependentSchemas" | "contentEncoding" | "contentMediaType" => {
            format!("JSON Schema {key}: {value}.")
        }
        _ => return None,
    })
}

/// A schema in as few words as say it all.
pub(super) fn sketch(schema: &Value) -> String {
    let only = schema
        .as_object()
        .filter(|node| node.len() == 1)
        .and_then(|node| node.iter().next());
    match only.map(|(key, value)| (key.as_str(), value)) {
        Some(("type", Value::String(kind))) => kind.clone(),
        Some(("const", value)) => value.to_string(),
        Some(("anyOf", Value::Array(branches))) => {
            branches.iter().map(sketch).collect::<Vec<_>>().join(" or ")
        }
        _ => {
            let mut schema = schema.clone();
            unmark(&mut schema);
            visit(&mut schema, &mut |node, _| {
                node.retain(|key, value| key != "additionalProperties" || *value != false)
            });
            schema.to_string()
        }
    }
}
