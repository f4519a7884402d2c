//! Tells which branch of a union a value took. Only the runtime decides whether the value is valid.

use std::collections::HashMap;

use serde_json::Value;
use tool_schema::raw::{list, strings, target};

use super::tree::Tree;
use crate::lower::mark;
use crate::lower::walk::allowed_values;

pub(super) struct Matcher<'s> {
    pub(super) root: &'s Value,
    /// Keeps recursive unions from taking exponential time, and a loop of references from taking for ever.
    cache: HashMap<(usize, usize), bool>,
}

impl<'s> Matcher<'s> {
    pub(super) fn new(root: &'s Value) -> Self {
        Self {
            root,
            cache: HashMap::new(),
        }
    }

    /// The first branch that matches, or else the likeliest, so that an error is about the real mistake.
    pub(super) fn branch(&mut self, branches: &'s [Value], value: &Tree<'_>) -> Option<&'s Value> {
        if let Some(branch) = branches.iter().find(|branch| self.matches(branch, value)) {
            return Some(branch);
        }
        let typed = branches.iter().filter(|branch| has_type(branch, value));
        typed.min_by_key(|branch| {
            let Tree::Object(entries) = value else {
                return 0;
            };
            let mismatches = entries
                .iter()
                .filter(|(key, value)| !self.matches(property_schema(branch, key), value));
            mismatches.count()
        })
    }

    pub(super) fn matches(&mut self, schema: &'s Value, value: &Tree<'_>) -> bool {
        if !schema.is_object() {
            return *schema != false;
        }
        if !has_type(schema, value) || !is_in_enum(schema, value) {
            return false;
        }
        let pair = (std::ptr::from_ref(schema).addr(), value.id());
        if let Some(matched) = self.cache.get(&pair) {
            return *matched;
        }
        self.cache.insert(pair, false);
        let matched = self.children_match(schema, value)
            && target(self.root, schema).is_none_or(|target| self.matches(target, value))
            && list(schema.get("allOf"))
                .iter()
                .all(|part| self.matches(part, value))
            && ["anyOf", "oneOf"].iter().all(|key| {
                let branches = list(schema.get(key));
                branches.is_empty() || branches.iter().any(|branch| self.matches(branch, value))
            });
        self.cache.insert(pair, matched);
        matched
    }

    fn children_match(&mut self, schema: &'s Value, value: &Tree<'_>) -> bool {
        match value {
            Tree::Scalar(_) => true,
            Tree::List(items) => items
                .iter()
                .enumerate()
                .all(|(index, value)| self.matches(item_schema(schema, index), value)),
            Tree::Object(entries) => {
                strings(schema.get("required")).all(|name| value.get(name).is_some())
                    && entries
                        .iter()
                        .all(|(key, value)| self.matches(property_schema(schema, key), value))
            }
        }
    }
}

/// The schema of an object's entry; null where there is none.
pub(super) fn property_schema<'s>(schema: &'s Value, key: &str) -> &'s Value {
    let by_pattern = || schema["patternProperties"].as_object()?.values().next();
    schema["properties"]
        .get(key)
        .or_else(by_pattern)
        .unwrap_or(&schema["additionalProperties"])
}

/// The schema of a list's item; null where there is none.
pub(super) fn item_schema(schema: &Value, index: usize) -> &Value {
    let by_position = || {
        schema["items"]["anyOf"]
            .get(usize::try_from(schema[mark::POSITIONS][index].as_u64()?).ok()?)
    };
    schema["prefixItems"]
        .get(index)
        .or_else(by_position)
        .unwrap_or(&schema["items"])
}

fn has_type(schema: &Value, value: &Tree<'_>) -> bool {
    let is_match = |name: &Value| {
        name == value.type_name() || (name == "integer" && value.type_name() == "number")
    };
    match &schema["type"] {
        Value::Null => true,
        Value::Array(names) => names.iter().any(is_match),
        name => is_match(name),
    }
}

fn is_in_enum(schema: &Value, value: &Tree<'_>) -> bool {
    let allowed = allowed_values(schema);
    let (Tree::Scalar(text), false) = (value, allowed.is_empty()) else {
        return true;
    };
    text.parse::<Value>().is_ok_and(|value| {
        allowed
            .iter()
            .any(|one| *one == value || (one.is_number() && one.as_f64() == value.as_f64()))
    })
}
