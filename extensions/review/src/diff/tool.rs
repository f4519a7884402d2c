//! Compares two versions of one tool.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tool_runtime::Declaration;

use super::change::{Impact, Notes, altered};
use super::schema::{self, Side};
use super::{Differ, errors, groups, hints};
use crate::meta;

pub(super) fn compare(old: &Declaration, new: &Declaration, differ: &Differ) -> Notes {
    if old == new {
        return Notes::new();
    }
    let mut notes = schema::compare(old.input_schema(), new.input_schema(), Side::Input, differ);
    if old.name() != new.name() {
        notes.push((
            Impact::Breaking,
            format!("the tool was renamed to `{}`", new.name()),
        ));
    }
    groups::compare(old, new, &mut notes);
    match (old.output_schema(), new.output_schema()) {
        (Some(old), Some(new)) => notes.extend(schema::compare(old, new, Side::Output, differ)),
        (Some(_), None) => notes.push((
            Impact::Breaking,
            "the output's shape is no longer declared".to_owned(),
        )),
        (None, Some(_)) => notes.push((
            Impact::Compatible,
            "the output's shape is now declared".to_owned(),
        )),
        (None, None) => {}
    }
    errors::compare(old, new, &mut notes);
    hints::compare(old, new, &mut notes);

    let (old, new) = (json!(old), json!(new));
    let compared = [
        "name",
        "inputSchema",
        "outputSchema",
        "annotations",
        "_meta",
    ];
    others(&old, &new, &compared, &mut notes);
    others(
        &old["annotations"],
        &new["annotations"],
        &hints::ANNOTATIONS,
        &mut notes,
    );
    let compared = [
        &hints::META[..],
        &[meta::ERRORS, meta::EXACTLY_ONE_OF, meta::AT_LEAST_ONE_OF],
    ]
    .concat();
    others(&old["_meta"], &new["_meta"], &compared, &mut notes);
    notes
}

/// The keys that say nothing of what a call may hold or do.
fn others(old: &Value, new: &Value, compared: &[&str], notes: &mut Notes) {
    let keys = [old, new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|fields| fields.keys());
    for key in keys.map(String::as_str).collect::<BTreeSet<_>>() {
        if old.get(key) != new.get(key) && !compared.contains(&key) {
            let name = key.trim_start_matches(meta::PREFIX);
            let impact = match name {
                "description" | "title" | "icons" | "examples" => Impact::Wording,
                _ => Impact::Compatible,
            };
            notes.push((impact, altered(name, old.get(key), new.get(key))));
        }
    }
}
