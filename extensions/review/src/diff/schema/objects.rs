//! Compares `properties`, `required`, `additionalProperties` and `propertyNames`.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tool_schema::raw;
use tool_schema::text::join_path;

use super::{ANY, Comparer, Direction, Side, count_breaking};
use crate::diff::values::{all_keys, keys, required};
use crate::keywords::dependent_schemas;

/// The name of every property in any part of `root`.
fn declared_names(root: &Value) -> HashSet<&str> {
    let (mut names, mut pending) = (HashSet::new(), vec![root]);
    while let Some(schema) = pending.pop() {
        names.extend(keys(&schema["properties"]));
        pending.extend(raw::list(Some(schema)));
        pending.extend(raw::members(Some(schema)).map(|(_, part)| part));
    }
    names
}

impl<'a> Comparer<'a> {
    pub(super) fn object(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let [old_rest, new_rest] =
            [old, new].map(|schema| schema.get("additionalProperties").unwrap_or(&ANY));
        let (was_required, is_required) = (required(old), required(new));
        let mut names = all_keys([&old["properties"], &new["properties"]]);
        names.extend(was_required.union(&is_required));
        for name in names {
            let path = join_path(path, name);
            let (was, is) = (was_required.contains(name), is_required.contains(name));
            match (old["properties"].get(name), new["properties"].get(name)) {
                // Even where it is still valid, nothing reads or writes it any more.
                (Some(_), None) => {
                    self.record(&path, Direction::Both, "it was removed");
                    continue;
                }
                (None, Some(added)) => {
                    let never_sent = !was && self.is_implicitly_open(old, Some(name));
                    self.addition(old, added, is && !was, never_sent, &path);
                    if is {
                        continue;
                    }
                }
                (Some(before), Some(after)) => self.schemas(before, after, &path),
                (None, None) => {}
            }
            let message = match (was, is, self.side) {
                (false, true, Side::Input) => "it is now required",
                (false, true, Side::Output) => "it is now always there",
                (true, false, Side::Input) => "it is now optional",
                (true, false, Side::Output) => "it may now be missing",
                _ => continue,
            };
            self.record(&path, Direction::of(is, was), message);
        }
        match (*old_rest == false, *new_rest == false) {
            (false, true) => {
                let never_sent = self.closed && self.is_implicitly_open(old, None);
                let direction = Direction::of(!never_sent, false);
                self.record(path, direction, "undeclared keys are no longer allowed")
            }
            (true, false) => {
                self.record(path, Direction::Widens, "undeclared keys are now allowed")
            }
            _ => self.schemas(old_rest, new_rest, &join_path(path, "*")),
        }
    }

    pub(super) fn property_names(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        static STRING: LazyLock<Value> = LazyLock::new(|| json!({"type": "string"}));
        let [old, new] = [old, new].map(|schema| schema.get("propertyNames"));
        // Every key is a string, so saying that it is one changes nothing.
        let absent = |side, other: Option<&'a Value>| match other {
            Some(other) if self.resolved(side, other)["type"] == "string" => &*STRING,
            _ => &ANY,
        };
        let (before, after) = (old.unwrap_or(absent(1, new)), new.unwrap_or(absent(0, old)));
        self.schemas(before, after, &join_path(path, "(propertyNames)"));
    }

    /// Whether `old` accepted the key `name` (with `None`, any unlisted key) only because it does not
    /// forbid unknown keys. A map's keys count as declared, as may those of a schema combined with it.
    fn is_implicitly_open(&self, old: &Value, name: Option<&str>) -> bool {
        let combined = self
            .stack
            .iter()
            .flat_map(|(old, new)| [old, new])
            .any(|schema| {
                let has = |key: &str| schema.get(key).is_some();
                has("allOf")
                    || dependent_schemas(schema).next().is_some()
                    || (has("properties") && ["anyOf", "oneOf", "$ref", "if"].into_iter().any(has))
            });
        let declared = match name {
            Some(name) => {
                let all = self.declared.get_or_init(|| declared_names(self.roots[0]));
                combined && all.contains(name)
            }
            None => combined || old.get("properties").is_none(),
        };
        !declared
            && old.get("patternProperties").is_none()
            && old.get("additionalProperties").is_none_or(|rest| {
                *rest == true || rest.as_object().is_some_and(|rest| rest.is_empty())
            })
    }

    /// `never_sent` says that a caller who keeps to the declared keys never sent this one.
    fn addition(
        &mut self,
        old: &'a Value,
        added: &'a Value,
        newly_required: bool,
        never_sent: bool,
        path: &str,
    ) {
        // Until now, the name fell under `additionalProperties`, unless a pattern took it.
        let rest = old
            .get("additionalProperties")
            .filter(|_| old.get("patternProperties").is_none())
            .unwrap_or(&ANY);
        let found = self.dry_run(|comparer| comparer.schemas(rest, added, path));
        let narrows = count_breaking(&found, Side::Input) > 0;
        let (direction, message) = match self.side {
            Side::Output if old["additionalProperties"] == false => (
                Direction::Widens,
                "it was added, where no other keys were promised",
            ),
            Side::Output if count_breaking(&found, Side::Output) > 0 => (
                Direction::Widens,
                "it was added, and is unlike the other values",
            ),
            Side::Output => (Direction::Neither, "it was added"),
            Side::Input if newly_required => (Direction::Both, "it was added, and is required"),
            Side::Input if narrows && !never_sent => (
                Direction::Both,
                "it was added as optional, but the old schema took other values under that name",
            ),
            Side::Input if narrows && !self.closed => (
                Direction::Both,
                "it was added as optional, but the old schema took other values under that name (it lacks `additionalProperties: false`); if callers send only declared keys, use `--assume-closed`",
            ),
            Side::Input => (Direction::Widens, "it was added, and is optional"),
        };
        self.record(path, direction, message);
    }
}
