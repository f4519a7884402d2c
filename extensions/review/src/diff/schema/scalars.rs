//! Compares the keywords that hold no schema.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde_json::Value;

use super::keywords::SCALARS;
use super::{Comparer, Direction};
use crate::diff::change::{describe, short_list};
use crate::diff::values::{Key, choices, order, same_or_absent, type_label, types};

impl Comparer<'_> {
    pub(super) fn scalars(&mut self, old: &Value, new: &Value, path: &str) {
        let known = self.scalars.entry([old, new].map(std::ptr::from_ref));
        for (direction, message) in known.or_insert_with(|| compare(old, new)).clone() {
            self.record(path, direction, message);
        }
    }
}

fn compare(old: &Value, new: &Value) -> Vec<(Direction, String)> {
    let mut found = Vec::new();
    let (before, after) = (types(old), types(new));
    if before != after && (old.get("type").is_some() || new.get("type").is_some()) {
        let direction = Direction::of(!before.is_subset(&after), !after.is_subset(&before));
        let (before, after) = (type_label(&before), type_label(&after));
        found.push((direction, format!("its type went from {before} to {after}")));
    }
    compare_choices(old, new, &mut found);
    for key in SCALARS {
        let [old, new] =
            [old, new].map(|schema| schema.get(key).filter(|value| !is_no_op(key, value)));
        if !same_or_absent(old, new) {
            found.push((direction_of(key, old, new), describe(key, old, new)));
        }
    }
    found
}

fn compare_choices(old: &Value, new: &Value, found: &mut Vec<(Direction, String)>) {
    let mut record = |direction, verb: &str, values: Vec<&Value>| {
        found.push((direction, format!("it {verb} {}", short_list(values, ", "))));
    };
    match (choices(old), choices(new)) {
        (Some(old), Some(new)) => {
            for (from, to, direction, verb) in [
                (old, new, Direction::Narrows, "can no longer be"),
                (new, old, Direction::Widens, "can now be"),
            ] {
                let kept: HashSet<_> = to.iter().map(Key::of).collect();
                let mut only = Vec::from_iter(from);
                only.retain(|value| !kept.contains(&Key::of(value)));
                if !only.is_empty() {
                    record(direction, verb, only);
                }
            }
        }
        (None, Some(new)) => record(Direction::Narrows, "is now limited to", Vec::from_iter(new)),
        (Some(old), None) => record(
            Direction::Widens,
            "is no longer limited to",
            Vec::from_iter(old),
        ),
        (None, None) => {}
    }
}

/// Whether a keyword with this value constrains nothing.
fn is_no_op(key: &str, value: &Value) -> bool {
    *value == false || (*value == 0 && ["minLength", "minItems", "minProperties"].contains(&key))
}

fn direction_of(key: &str, old: Option<&Value>, new: Option<&Value>) -> Direction {
    match (old, new) {
        (None, _) => Direction::Narrows,
        (_, None) => Direction::Widens,
        (Some(Value::Number(old)), Some(Value::Number(new))) if key == "multipleOf" => {
            let divides =
                |a: Option<u64>, b: Option<u64>| a.zip(b).is_some_and(|(a, b)| b.is_multiple_of(a));
            Direction::of(
                !divides(new.as_u64(), old.as_u64()),
                !divides(old.as_u64(), new.as_u64()),
            )
        }
        (Some(Value::Number(old)), Some(Value::Number(new))) => {
            let is_lower_bound = key.starts_with("min") || key == "exclusiveMinimum";
            let narrows = (order(old, new) == Some(Ordering::Less)) == is_lower_bound;
            Direction::of(narrows, !narrows)
        }
        _ => Direction::Both,
    }
}
