//! What llama.cpp's grammar compiler refuses, or reads more narrowly than JSON Schema does.

use serde_json::Value;
use tool_schema::raw::strings;

use super::walk::{is_type, properties, take, visit};
use super::{Lowering, Unsupported, keywords, objects};
use crate::loss::LossKind;
use crate::names::Charset;

/// A grammar takes only the keys that an object lists, unless `additionalProperties` says otherwise.
pub(super) fn allow_keys(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        if !is_type(node, "object") {
            return Ok(());
        }
        let admits_keys = |key: &String| {
            keywords::is_logic(key) || matches!(key.as_str(), "oneOf" | "dependentSchemas")
        };
        let has_unlisted = node.keys().any(admits_keys)
            || node
                .get("unevaluatedProperties")
                .is_some_and(|rest| *rest != false)
            || strings(node.get("required")).any(|name| {
                let listed = node.get("properties");
                listed.is_none_or(|all| all.get(name).is_none())
            });
        if node.contains_key("patternProperties") {
            keywords::retain_in(tool, node, path, |key, _| {
                !matches!(key, "patternProperties" | "additionalProperties")
            });
            node.insert("additionalProperties".into(), true.into());
        } else if has_unlisted {
            node.entry("additionalProperties").or_insert(true.into());
        } else if !node.contains_key("additionalProperties") {
            if path.is_empty() || properties(node).next().is_some() {
                tool.add_loss(path, LossKind::Closed, "an open object is closed");
            } else {
                take(node, "properties");
            }
        }
        Ok(())
    })
}

/// Renames properties only in a tool that needs it: `$ref` is read as a reference, and the names
/// in an open object go into character classes unescaped.
pub(super) fn rename(tool: &mut Lowering, charset: Charset) -> Result<(), Unsupported> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let mut is_needed = false;
    visit(&mut tool.schema, &mut |node, _| {
        let is_open = (node.get("additionalProperties")).is_some_and(|rest| *rest != false);
        is_needed |= properties(node)
            .any(|(name, _)| name == "$ref" || (is_open && !name.chars().all(is_plain)));
    });
    match is_needed {
        true => objects::rename(tool, charset),
        false => Ok(()),
    }
}

/// `{}` is read as any object, but a schema with only a description as any value.
pub(super) fn describe_empty(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|_, node, _| {
        if node.is_empty() {
            node.insert("description".into(), "Any value.".into());
        }
        Ok(())
    })
}

/// The compiler does not finish on a least count that is above the greatest.
pub(super) fn describe_crossed_counts(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|tool, node, path| {
        let count = |key| node.get(key).and_then(Value::as_u64);
        let is_crossed = |least, most| count(most).is_some() && count(least) > count(most);
        if is_crossed("minItems", "maxItems") || is_crossed("minLength", "maxLength") {
            keywords::retain_in(tool, node, path, |key, _| {
                !matches!(key, "minItems" | "minLength")
            });
        }
        Ok(())
    })
}

/// A fraction would be cut off, and an integer with one bound is given at most 16 digits.
pub(super) fn is_bound(value: &Value) -> bool {
    (value.as_i64()).is_some_and(|bound| bound.unsigned_abs() < 10_u64.pow(15))
}
