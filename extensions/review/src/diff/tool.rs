//! Compares two versions of one tool.

use serde_json::{Value, json};
use tool_runtime::Declaration;
use tool_schema::meta;

use super::change::{Changes, Impact, describe};
use super::values::all_keys;
use super::{errors, hints, input, schema};

pub(super) fn compare(old: &Declaration, new: &Declaration, closed: bool) -> Changes {
    if old == new {
        return Changes::new();
    }
    let mut changes = input::compare(old, new, closed);
    if old.name() != new.name() {
        changes.push((
            Impact::Breaking,
            format!("the tool was renamed to `{}`", new.name()),
        ));
    }
    match (old.output_schema(), new.output_schema()) {
        (Some(old), Some(new)) => changes.extend(schema::outputs(old, new)),
        (Some(_), None) => changes.push((
            Impact::Breaking,
            "the output's shape is no longer declared".to_owned(),
        )),
        (None, Some(_)) => changes.push((
            Impact::Compatible,
            "the output's shape is now declared".to_owned(),
        )),
        (None, None) => {}
    }
    errors::compare(old, new, &mut changes);
    hints::compare(old, new, &mut changes);

    let (old, new) = (json!(old), json!(new));
    let compared = [
        "name",
        "inputSchema",
        "outputSchema",
        "annotations",
        "_meta",
    ];
    other_keys(&old, &new, &compared, &mut changes);
    other_keys(
        &old["annotations"],
        &new["annotations"],
        &hints::ANNOTATIONS,
        &mut changes,
    );
    let compared = [
        &hints::META[..],
        &[
            meta::ALIASES,
            meta::ERRORS,
            meta::EXACTLY_ONE_OF,
            meta::AT_LEAST_ONE_OF,
        ],
    ]
    .concat();
    other_keys(&old["_meta"], &new["_meta"], &compared, &mut changes);
    changes
}

/// Compares the remaining keys, which do not affect what a call may hold or do.
fn other_keys(old: &Value, new: &Value, compared: &[&str], changes: &mut Changes) {
    for key in all_keys([old, new]) {
        if old.get(key) != new.get(key) && !compared.contains(&key) {
            let name = key.trim_start_matches(meta::PREFIX);
            let impact = match name {
                "description" | "title" | "icons" | "examples" => Impact::Wording,
                _ => Impact::Compatible,
            };
            changes.push((impact, describe(name, old.get(key), new.get(key))));
        }
    }
}
