//! Sends each pattern in a form that means the same to the API as to the runtime, or else in words.

pub(super) mod ecma;
pub(super) mod grammar;

use serde_json::Value;
use tool_schema::raw::members;

use super::walk::Node;
use super::{Lowering, Unsupported, keywords};

/// A pattern in one dialect, if it has a form there.
type Translate = fn(&str) -> Option<String>;

pub(super) fn translate(tool: &mut Lowering, dialect: Translate) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        if let Some(pattern) = node.get_mut("pattern") {
            match pattern.as_str().and_then(dialect) {
                Some(same) => *pattern = same.into(),
                None => keywords::retain_in(tool, node, path, |key, _| key != "pattern"),
            }
        }
        if let Some(rules) = node.get_mut("patternProperties") {
            match translate_keys(rules, dialect) {
                Some(same) => *rules = same.into(),
                // The rules for other keys would otherwise apply to the keys that the patterns took.
                None => keywords::retain_in(tool, node, path, |key, _| {
                    !matches!(
                        key,
                        "patternProperties" | "additionalProperties" | "unevaluatedProperties"
                    )
                }),
            }
        }
        Ok(())
    })
}

/// `None` if a key has no form in the dialect, or two have the same one.
fn translate_keys(rules: &Value, dialect: Translate) -> Option<Node> {
    let same: Node = members(Some(rules))
        .map(|(pattern, schema)| Some((dialect(pattern)?, schema.clone())))
        .collect::<Option<_>>()?;
    (same.len() == members(Some(rules)).count()).then_some(same)
}
