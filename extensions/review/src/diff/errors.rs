//! The declared errors, which callers tell apart by code.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tool_runtime::Declaration;

use super::change::{Impact, Notes, altered};
use crate::meta;

pub(super) fn compare(old: &Declaration, new: &Declaration, notes: &mut Notes) {
    let (old, new) = (by_code(old), by_code(new));
    for (code, before) in &old {
        let Some(after) = new.get(code) else {
            notes.push((Impact::Breaking, format!("the error `{code}` was removed")));
            continue;
        };
        let keys = before
            .iter()
            .chain(after)
            .filter_map(|error| error.as_object())
            .flat_map(|error| error.keys());
        for key in keys.collect::<BTreeSet<_>>() {
            let (was, is) = (field(before, key), field(after, key));
            if was != is {
                let impact = match key.as_str() {
                    "kind" | "retryable" => Impact::Breaking,
                    _ => Impact::Wording,
                };
                notes.push((
                    impact,
                    format!(
                        "error `{code}`: {}",
                        altered(key, was.as_ref(), is.as_ref())
                    ),
                ));
            }
        }
    }
    for code in new.keys().filter(|code| !old.contains_key(*code)) {
        notes.push((Impact::Compatible, format!("the error `{code}` was added")));
    }
}

/// Several errors may share a code.
fn by_code(tool: &Declaration) -> BTreeMap<&str, Vec<&Value>> {
    let mut errors: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for error in meta::errors(tool) {
        errors
            .entry(error["code"].as_str().unwrap_or_default())
            .or_default()
            .push(error);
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
