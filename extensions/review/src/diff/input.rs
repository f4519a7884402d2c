//! Compares what two versions of a tool take: the schema, the groups and the aliases.
//!
//! A call that gives an alias is repaired to the parameter's name. So where a parameter's old name
//! is now an alias, the old schema is rewritten to the new name, and then compared as any other.

use serde_json::Value;
use tool_runtime::Declaration;
use tool_schema::raw;

use super::change::{Changes, Impact};
use super::rename::Renames;
use super::values::refuses;
use super::{groups, schema};
use crate::meta::{self, Group};

pub(super) fn compare(old: &Declaration, new: &Declaration, closed: bool) -> Changes {
    let (renames, renamed, old_groups) = match renamed(old, new) {
        Some((renames, schema, groups)) => (renames, Some(schema), groups),
        None => (Renames::default(), None, meta::groups(old)),
    };
    let mut changes = schema::inputs(
        old.input_schema(),
        renamed.as_ref(),
        new.input_schema(),
        closed,
    );
    compare_aliases(old, new, &renames, closed, &mut changes);
    let schema = renamed.as_ref().unwrap_or(old.input_schema());
    groups::compare(&old_groups, &meta::groups(new), schema, &mut changes);
    changes
}

/// The parameters that kept their old names as aliases, and the old schema and groups with their
/// new names. `None` if there is no such parameter, or the rewriting cannot be done.
fn renamed<'a>(
    old: &'a Declaration,
    new: &'a Declaration,
) -> Option<(Renames<'a>, Value, Vec<Group<'a>>)> {
    let mut renames = Renames::default();
    for (alias, name) in meta::aliases(new) {
        if declares(old, alias) && !declares(old, name) && declares(new, name) {
            renames.insert(alias, name);
        }
    }
    if renames.is_empty() {
        return None;
    }
    let mut groups = meta::groups(old);
    for group in &mut groups {
        for name in &mut group.names {
            *name = renames.name(name)?;
        }
        group.names.sort_unstable();
    }
    let schema = renames.schema(old.input_schema())?;
    Some((renames, schema, groups))
}

fn declares(tool: &Declaration, name: &str) -> bool {
    tool.input_schema()["properties"].get(name).is_some()
}

fn compare_aliases(
    old: &Declaration,
    new: &Declaration,
    renames: &Renames<'_>,
    closed: bool,
    changes: &mut Changes,
) {
    let (before, after) = (meta::aliases(old), meta::aliases(new));
    let schema = old.input_schema();
    // A map's keys count as declared, and so may those of a schema that is combined with this one.
    let is_plain = raw::members(Some(schema)).all(|(key, value)| match key.as_str() {
        "additionalProperties" => *value == true,
        key => ["type", "properties", "required"].contains(&key) || !schema::is_constraint(key),
    });
    let was_unused = |name: &str| {
        before.contains_key(name)
            || refuses(schema, name)
            || (closed && is_plain && !declares(old, name))
    };
    let mut record = |impact, name: &str, message: String| {
        changes.push((impact, format!("input `{name}`: {message}")));
    };
    for (&alias, &was) in &before {
        let name = renames.get(was).unwrap_or(was);
        match after.get(alias) {
            Some(&is) if is != name => {
                record(
                    Impact::Breaking,
                    name,
                    format!("its alias `{alias}` now stands for `{is}`"),
                );
            }
            None if alias != name => record(
                Impact::Breaking,
                name,
                format!("its alias `{alias}` was removed"),
            ),
            _ => {}
        }
    }
    for (&alias, &name) in after
        .iter()
        .filter(|(alias, _)| !before.contains_key(*alias))
    {
        let (change, taken) = match renames.get(alias) {
            Some(_) => (
                format!("it was renamed from `{alias}`, which is still accepted"),
                name,
            ),
            None => (format!("its alias `{alias}` was added"), alias),
        };
        if was_unused(taken) {
            record(Impact::Compatible, name, change);
        } else {
            let message = format!("{change}, but the old schema took other values under `{taken}`");
            record(Impact::Breaking, name, message);
        }
    }
}
