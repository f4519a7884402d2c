//! Compares the exactly-one-of and at-least-one-of groups, which are in `_meta` and not in the schema.

use serde_json::Value;
use tool_runtime::Declaration;
use tool_schema::raw;

use super::change::{Changes, Impact, breaking_if};
use crate::meta::{Group, groups};

pub(super) fn compare(old: &Declaration, new: &Declaration, changes: &mut Changes) {
    let (before, after) = (groups(old), groups(new));
    for group in after.iter().filter(|group| !before.contains(group)) {
        let implied = is_implied(group, &before, old.input_schema());
        changes.push((
            breaking_if(!implied),
            format!("input: it now needs {group}"),
        ));
    }
    for group in before.iter().filter(|group| !after.contains(group)) {
        changes.push((
            Impact::Compatible,
            format!("input: it no longer needs {group}"),
        ));
    }
}

/// Whether every call that was valid meets `group`.
fn is_implied(group: &Group<'_>, before: &[Group<'_>], schema: &Value) -> bool {
    // A null may not count as given.
    let never_null = |name: &&str| {
        schema["properties"][name]["type"]
            .as_str()
            .is_some_and(|type_name| type_name != "null")
    };
    let singles: Vec<_> = raw::strings(schema.get("required"))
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
