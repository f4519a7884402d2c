//! The declared errors, which callers tell apart by code.

use std::collections::BTreeMap;

use serde_json::Value;
use tool_runtime::Declaration;

use super::change::{Changes, Impact, describe};
use super::values::all_keys;
use crate::meta;

pub(super) fn compare(old: &Declaration, new: &Declaration, changes: &mut Changes) {
    let (old, new) = (by_code(old), by_code(new));
    for (code, before) in &old {
        let Some(after) = new.get(code) else {
            changes.push((Impact::Breaking, format!("the error `{code}` was removed")));
            continue;
        };
        for key in all_keys(before.iter().chain(after).copied()) {
            let (was, is) = (field(before, key), field(after, key));
            if was != is {
                let impact = match key {
                    "kind" | "retryable" => Impact::Breaking,
                    _ => Impact::Wording,
                };
                let change = describe(key, was.as_ref(), is.as_ref());
                changes.push((impact, format!("error `{code}`: {change}")));
            }
        }
    }
    for code in new.keys().filter(|code| !old.contains_key(*code)) {
        changes.push((Impact::Compatible, format!("the error `{code}` was added")));
    }
}

/// Several errors may share a code.
fn by_code(tool: &Declaration) -> BTreeMap<&str, Vec<&Value>> {
    let mut errors: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for error in meta::errors(tool) {
        let code = error["code"].as_str().unwrap_or_default();
        errors.entry(code).or_default().push(error);
    }
    errors
}

fn field(errors: &[&Value], key: &str) -> Option<Value> {
    let mut values: Vec<_> = errors
        .iter()
        .filter_map(|error| error.get(key))
        .cloned()
        .collect();
    values.sort_by_cached_key(Value::to_string);
    values.dedup();
    if values.len() > 1 {
        Some(values.into())
    } else {
        values.pop()
    }
}
