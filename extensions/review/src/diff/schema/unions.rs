//! Compares `anyOf` and `oneOf`, whose branches are matched by content and not by position.

use serde_json::Value;
use tool_schema::raw;

use super::keywords::has_only;
use super::{Comparer, Direction, Side, count_breaking};
use crate::diff::change::{short, short_list};
use crate::diff::values::{choices, contains, keys, required, type_label, types};

impl<'a> Comparer<'a> {
    /// Compares a schema that is only a union with any other schema, as when a value becomes
    /// nullable. Returns false if neither is such a union.
    pub(super) fn bare_union(&mut self, old: &'a Value, new: &'a Value, path: &str) -> bool {
        let branches = |side, schema: &'a Value| {
            let key = ["anyOf", "oneOf"]
                .into_iter()
                .find(|key| has_only(schema, key))?;
            Some(raw::list(schema.get(key)))
                .filter(|branches| key == "anyOf" || self.are_disjoint(side, branches))
        };
        let alone = std::slice::from_ref;
        let (before, after) = match (branches(0, old), branches(1, new)) {
            (Some(before), Some(after)) => {
                self.branches(before, after, path, Self::schemas);
                return true;
            }
            (Some(before), None) if new.get("oneOf").is_none() => (before, alone(new)),
            (None, Some(after)) if old.get("oneOf").is_none() => (alone(old), after),
            _ => return false,
        };
        // The annotations of the schema that is no union have been compared already.
        self.branches(before, after, path, |comparer, old, new, path| {
            comparer.constraints(comparer.resolved(0, old), comparer.resolved(1, new), path);
        });
        true
    }

    pub(super) fn unions(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        for key in ["anyOf", "oneOf"] {
            match (old[key].as_array(), new[key].as_array()) {
                (None, None) => {}
                (None, Some(_)) | (Some(_), None) => {
                    let added = new[key].is_array();
                    let verb = if added { "must now" } else { "need no longer" };
                    let message = format!("it {verb} fit the forms under `{key}`");
                    self.record(path, Direction::of(added, !added), message);
                }
                (Some(before), Some(after))
                    if key == "anyOf"
                        || (self.are_disjoint(0, before) && self.are_disjoint(1, after)) =>
                {
                    self.branches(before, after, path, Self::schemas);
                }
                // Where branches overlap, widening one can make a value fit two, and so fail.
                _ => self.opaque(key, old, new, path),
            }
        }
    }

    fn branches(
        &mut self,
        old: &'a [Value],
        new: &'a [Value],
        path: &str,
        compare: fn(&mut Self, &'a Value, &'a Value, &str),
    ) {
        let mut unmatched: Vec<_> = new
            .iter()
            .map(|branch| (self.label(1, branch), branch))
            .collect();
        for before in old {
            let label = self.label(0, before);
            let same_label = unmatched.iter().any(|(other, _)| *other == label);
            let mut best: Option<((usize, usize), _, _)> = None;
            for (at, (other, after)) in unmatched.iter().enumerate() {
                if same_label && *other != label {
                    continue;
                }
                let found = self.dry_run(|comparer| compare(comparer, before, after, path));
                let count = |side| count_breaking(&found, side);
                let cost = (count(self.side), found.len());
                let fits = same_label || count(Side::Input) == 0 || count(Side::Output) == 0;
                if fits && best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                    best = Some((cost, at, found));
                }
            }
            match best {
                Some((_, at, found)) => {
                    unmatched.remove(at);
                    self.found.extend(found);
                }
                None => self.record(
                    path,
                    Direction::Narrows,
                    format!("it can no longer be {label}"),
                ),
            }
        }
        for (label, _) in unmatched {
            self.record(path, Direction::Widens, format!("it can now be {label}"));
        }
    }

    /// What a person would call a branch: its values, its tag or its type.
    fn label(&self, side: usize, branch: &'a Value) -> String {
        let branch = self.resolved(side, branch);
        if let Some(values) = choices(branch) {
            return short_list(&values, " or ");
        }
        let tag = required(branch).into_iter().find_map(|name| {
            match choices(self.resolved(side, &branch["properties"][name]))?.as_slice() {
                [only] => Some(format!("an object whose `{name}` is {}", short(only))),
                _ => None,
            }
        });
        tag.unwrap_or_else(
            || match keys(&branch["properties"]).collect::<Vec<_>>().as_slice() {
                [only] => format!("an object with `{only}`"),
                _ => format!("of type {}", type_label(&types(branch))),
            },
        )
    }

    /// Whether no value fits two branches, so that `oneOf` means what `anyOf` does.
    fn are_disjoint(&self, side: usize, branches: &'a [Value]) -> bool {
        let branches: Vec<_> = branches
            .iter()
            .map(|branch| self.resolved(side, branch))
            .collect();
        let excludes = |a: &'a Value, b: &'a Value| {
            required(a)
                .into_iter()
                .any(|name| match b["properties"].get(name) {
                    Some(theirs) => share_no_value(
                        self.resolved(side, &a["properties"][name]),
                        self.resolved(side, theirs),
                    ),
                    None => {
                        b["additionalProperties"] == false && b.get("patternProperties").is_none()
                    }
                })
        };
        let apart = |a: &'a Value, b: &'a Value| {
            let only_objects = types(a)
                .intersection(&types(b))
                .all(|name| *name == "object");
            share_no_value(a, b) || (only_objects && (excludes(a, b) || excludes(b, a)))
        };
        branches
            .iter()
            .enumerate()
            .all(|(at, a)| branches[..at].iter().all(|b| apart(a, b)))
    }
}

fn share_no_value(a: &Value, b: &Value) -> bool {
    // Lists and objects may be equal to JSON Schema and not to `contains`.
    let differ = |(a, b): (Vec<&Value>, Vec<&Value>)| {
        a.iter()
            .all(|value| !value.is_array() && !value.is_object() && !contains(&b, value))
    };
    types(a).is_disjoint(&types(b)) || choices(a).zip(choices(b)).is_some_and(differ)
}
