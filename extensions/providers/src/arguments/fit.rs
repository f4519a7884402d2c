//! Tells which branch of a union a value took. The runtime, not this, decides whether it is valid.

use std::collections::HashMap;

use serde_json::Value;

use super::tree::Tree;
use crate::lower::{list, target};

pub(super) struct Fit<'s> {
    pub(super) root: &'s Value,
    /// Keeps recursive unions from taking exponential time, and a loop of references from taking for ever.
    verdicts: HashMap<(usize, usize), bool>,
}

impl<'s> Fit<'s> {
    pub(super) fn new(root: &'s Value) -> Self {
        Self {
            root,
            verdicts: HashMap::new(),
        }
    }

    /// The first branch that fits, or else the likeliest, so that an error is about the real mistake.
    pub(super) fn branch(&mut self, branches: &'s [Value], value: &Tree<'_>) -> Option<&'s Value> {
        if let Some(branch) = branches.iter().find(|branch| self.fits(branch, value)) {
            return Some(branch);
        }
        let typed = branches.iter().filter(|branch| has_type(branch, value));
        typed.min_by_key(|branch| {
            let Tree::Object(entries) = value else {
                return 0;
            };
            let misfits = entries
                .iter()
                .filter(|(key, value)| !self.fits(member(branch, key), value));
            misfits.count()
        })
    }

    pub(super) fn fits(&mut self, schema: &'s Value, value: &Tree<'_>) -> bool {
        if !schema.is_object() {
            return *schema != false;
        }
        if !has_type(schema, value) || !is_listed(schema, value) {
            return false;
        }
        let pair = (std::ptr::from_ref(schema).addr(), value.id());
        if let Some(verdict) = self.verdicts.get(&pair) {
            return *verdict;
        }
        self.verdicts.insert(pair, false);
        let verdict = self.parts_fit(schema, value)
            && target(self.root, schema).is_none_or(|target| self.fits(target, value))
            && list(schema.get("allOf"))
                .iter()
                .all(|part| self.fits(part, value))
            && ["anyOf", "oneOf"].iter().all(|key| {
                let branches = list(schema.get(key));
                branches.is_empty() || branches.iter().any(|branch| self.fits(branch, value))
            });
        self.verdicts.insert(pair, verdict);
        verdict
    }

    fn parts_fit(&mut self, schema: &'s Value, value: &Tree<'_>) -> bool {
        match value {
            Tree::Scalar(_) => true,
            Tree::List(items) => items
                .iter()
                .enumerate()
                .all(|(index, value)| self.fits(item(schema, index), value)),
            Tree::Object(entries) => {
                let mut required = list(schema.get("required"))
                    .iter()
                    .filter_map(Value::as_str);
                required.all(|name| value.get(name).is_some())
                    && entries
                        .iter()
                        .all(|(key, value)| self.fits(member(schema, key), value))
            }
        }
    }
}

/// The schema of an object's entry; null where there is none.
pub(super) fn member<'s>(schema: &'s Value, key: &str) -> &'s Value {
    let by_pattern = || schema["patternProperties"].as_object()?.values().next();
    schema["properties"]
        .get(key)
        .or_else(by_pattern)
        .unwrap_or(&schema["additionalProperties"])
}

/// The schema of a list's item; null where there is none.
pub(super) fn item(schema: &Value, index: usize) -> &Value {
    let by_place = || {
        schema["items"]["anyOf"]
            .get(usize::try_from(schema[crate::lower::mark::PLACES][index].as_u64()?).ok()?)
    };
    schema["prefixItems"]
        .get(index)
        .or_else(by_place)
        .unwrap_or(&schema["items"])
}

fn has_type(schema: &Value, value: &Tree<'_>) -> bool {
    let matches =
        |name: &Value| name == value.kind() || (name == "integer" && value.kind() == "number");
    match &schema["type"] {
        Value::Null => true,
        Value::Array(names) => names.iter().any(matches),
        name => matches(name),
    }
}

fn is_listed(schema: &Value, value: &Tree<'_>) -> bool {
    let allowed = schema
        .get("const")
        .map_or(list(schema.get("enum")), std::slice::from_ref);
    let (Tree::Scalar(text), false) = (value, allowed.is_empty()) else {
        return true;
    };
    text.parse::<Value>().is_ok_and(|value| {
        allowed
            .iter()
            .any(|one| *one == value || (one.is_number() && one.as_f64() == value.as_f64()))
    })
}
