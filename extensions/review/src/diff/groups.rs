//! Either/or parameters, which stand beside the input schema.

use serde_json::Value;
use tool_runtime::Declaration;

use super::change::{Impact, Notes, breaking_if};
use crate::meta::{Group, groups};

pub(super) fn compare(old: &Declaration, new: &Declaration, notes: &mut Notes) {
    let (before, after) = (groups(old), groups(new));
    for group in after.iter().filter(|group| !before.contains(group)) {
        let held = always_held(group, &before, old.input_schema());
        notes.push((breaking_if(!held), format!("input: it now needs {group}")));
    }
    for group in before.iter().filter(|group| !after.contains(group)) {
        notes.push((
            Impact::Compatible,
            format!("input: it no longer needs {group}"),
        ));
    }
}

/// Whether every call that was valid meets `group`.
fn always_held(group: &Group<'_>, before: &[Group<'_>], schema: &Value) -> bool {
    // A null may not count as given.
    let never_null = |name: &&str| {
        schema["properties"][name]["type"]
            .as_str()
            .is_some_and(|sort| sort != "null")
    };
    let required = schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let singles: Vec<_> = required
        .filter(never_null)
        .map(|name| Group {
            names: vec![name],
            only_one: true,
        })
        .collect();
    let was_refused = |name: &str| {
        schema["additionalProperties"] == false
            && schema.get("patternProperties").is_none()
            && schema["properties"].get(name).is_none()
    };
    before.iter().chain(&singles).any(|known| {
        let gives_one = known.names.iter().all(|name| group.names.contains(name));
        let gives_no_more = known.only_one
            && group
                .names
                .iter()
                .all(|name| known.names.contains(name) || was_refused(name));
        gives_one && (gives_no_more || !group.only_one)
    })
}
