//! The declared errors, which callers tell apart by code.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tool_runtime::Declaration;
use tool_schema::raw;

use super::change::{Changes, Impact, describe};
use crate::meta;

pub(super) fn compare(old: &Declaration, new: &Declaration, changes: &mut Changes) {
    let (old, new) = (by_code(old), by_code(new));
    for (code, before) in &old {
        let Some(after) = new.get(code) else {
            changes.push((Impact::Breaking, format!("the error `{code}` was removed")));
            continue;
        };
        for key in BTreeSet::from_iter(before.keys().chain(after.keys()).copied()) {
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

/// The values of each key, since several errors may share a code.
type Fields<'a> = BTreeMap<&'a str, Vec<&'a Value>>;

fn by_code(tool: &Declaration) -> BTreeMap<&str, Fields<'_>> {
    let mut errors = BTreeMap::<_, Fields<'_>>::new();
    for error in meta::errors(tool) {
        let code = error["code"].as_str().unwrap_or_default();
        let fields = errors.entry(code).or_default();
        for (key, value) in raw::members(Some(error)) {
            fields.entry(key).or_default().push(value);
        }
    }
    errors
}

fn field(fields: &Fields<'_>, key: &str) -> Option<Value> {
    let mut values: Vec<_> = fields.get(key)?.iter().copied().cloned().collect();
    values.sort_by_cached_key(Value::to_string);
    values.dedup();
    if values.len() > 1 {
        Some(values.into())
    } else {
        values.pop()
    }
}
