//! Compares what one key of an object demands of the others, in either draft's spelling.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tool_schema::raw;
use tool_schema::text::join_path;

use super::{ANY, Comparer, Direction};
use crate::diff::values::{refuses, required};
use crate::keywords::{dependent_required, dependent_schemas};

impl<'a> Comparer<'a> {
    pub(super) fn dependencies(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let (before, after) = (needs(old), needs(new));
        for (added, other, verb, direction) in [
            (
                after.difference(&before),
                old,
                "now needs",
                Direction::Narrows,
            ),
            (
                before.difference(&after),
                new,
                "no longer needs",
                Direction::Widens,
            ),
        ] {
            let required = required(other);
            for (name, needed) in added {
                let holds_anyway = refuses(other, name) || required.contains(needed);
                let direction = if holds_anyway {
                    Direction::Neither
                } else {
                    direction
                };
                self.record(
                    &join_path(path, name),
                    direction,
                    format!("it {verb} `{needed}`"),
                );
            }
        }

        let mut schemas = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (side, schema) in [old, new].into_iter().enumerate() {
            for (name, dependent) in dependent_schemas(schema) {
                schemas.entry(name).or_default()[side].push(dependent);
            }
        }
        for (name, sides) in schemas {
            let path = join_path(path, &format!("(with {name})"));
            for at in 0..sides[0].len().max(sides[1].len()) {
                let [before, after] = sides.each_ref().map(|all| *all.get(at).unwrap_or(&&ANY));
                self.schemas(before, after, &path);
            }
        }
    }
}

/// Each key, paired with each key that it needs.
fn needs(schema: &Value) -> BTreeSet<(&str, &str)> {
    dependent_required(schema)
        .flat_map(|(name, all)| raw::strings(Some(all)).map(|needed| (name.as_str(), needed)))
        .collect()
}
