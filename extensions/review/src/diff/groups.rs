//! Compares the exactly-one-of and at-least-one-of groups, which are in `_meta` and not in the schema.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tool_schema::raw;

use super::change::{Changes, Impact, breaking_if};
use super::values::refuses;
use crate::meta::Group;

/// `schema` is the old input schema.
pub(super) fn compare(
    before: &[Group<'_>],
    after: &[Group<'_>],
    schema: &Value,
    changes: &mut Changes,
) {
    let singles = required_parameters(schema);
    let known = by_rarest_name(before.iter().chain(&singles));
    let [was, is] = [before, after].map(HashSet::<_>::from_iter);
    for group in after.iter().filter(|group| !was.contains(group)) {
        let names = group.names.iter().copied().map(Some).chain([None]);
        let mut candidates = names.filter_map(|name| known.get(&name)).flatten();
        let implied = candidates.any(|known| implies(known, group, schema));
        changes.push((
            breaking_if(!implied),
            format!("input: it now needs {group}"),
        ));
    }
    for group in before.iter().filter(|group| !is.contains(group)) {
        changes.push((
            Impact::Compatible,
            format!("input: it no longer needs {group}"),
        ));
    }
}

/// Each required parameter, as a group of one.
fn required_parameters(schema: &Value) -> Vec<Group<'_>> {
    // A null may not count as given.
    let never_null = |name: &&str| {
        schema["properties"][name]["type"]
            .as_str()
            .is_some_and(|type_name| type_name != "null")
    };
    raw::strings(schema.get("required"))
        .filter(never_null)
        .map(|name| Group {
            names: vec![name],
            only_one: true,
        })
        .collect()
}

/// A group implies only one that has all of its names, so any one of them is enough to find it by.
fn by_rarest_name<'a>(
    groups: impl Iterator<Item = &'a Group<'a>>,
) -> HashMap<Option<&'a str>, Vec<&'a Group<'a>>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    for group in groups {
        let listed = |name: &&str| index.get(&Some(*name)).map_or(0, Vec::len);
        let rarest = group.names.iter().copied().min_by_key(listed);
        index.entry(rarest).or_default().push(group);
    }
    index
}

/// Whether every call that met `known` and `schema` meets `group`.
fn implies(known: &Group<'_>, group: &Group<'_>, schema: &Value) -> bool {
    let has = |group: &Group<'_>, name: &str| group.names.binary_search(&name).is_ok();
    let gives_no_more = || {
        let mut names = group.names.iter();
        known.only_one && names.all(|name| has(known, name) || refuses(schema, name))
    };
    known.names.iter().all(|name| has(group, name)) && (!group.only_one || gives_no_more())
}
