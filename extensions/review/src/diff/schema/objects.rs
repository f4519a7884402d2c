//! Properties: which there are, and which must be given.

use std::collections::BTreeSet;

use serde_json::Value;

use super::values::required;
use super::{ANY, Move, Side, Walk, keys};

pub(super) fn join(path: &str, name: &str) -> String {
    if path.is_empty() {
        name.to_owned()
    } else {
        format!("{path}.{name}")
    }
}

/// Whether any part of `schema` has a property of this name.
fn declares(schema: &Value, name: &str) -> bool {
    match schema {
        Value::Array(parts) => parts.iter().any(|part| declares(part, name)),
        Value::Object(parts) => {
            schema["properties"].get(name).is_some()
                || parts.values().any(|part| declares(part, name))
        }
        _ => false,
    }
}

impl<'a> Walk<'a> {
    pub(super) fn object(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let [old_rest, new_rest] =
            [old, new].map(|schema| schema.get("additionalProperties").unwrap_or(&ANY));
        let (was_required, is_required) = (required(old), required(new));
        let mut names: BTreeSet<_> = keys(&old["properties"])
            .chain(keys(&new["properties"]))
            .collect();
        names.extend(was_required.union(&is_required));
        for name in names {
            let path = join(path, name);
            let (was, is) = (was_required.contains(name), is_required.contains(name));
            match (old["properties"].get(name), new["properties"].get(name)) {
                // Even where it is still valid, nothing reads or writes it any more.
                (Some(_), None) => {
                    self.note(&path, Move::Both, "it was removed");
                    continue;
                }
                (None, Some(added)) => {
                    let unsent = !was && self.is_plainly_open(old, Some(name));
                    self.addition(old, added, is && !was, unsent, &path);
                    if is {
                        continue;
                    }
                }
                (Some(before), Some(after)) => self.schemas(before, after, &path),
                (None, None) => {}
            }
            match (was, is, self.side) {
                (false, true, Side::Input) => self.note(&path, Move::Narrows, "it is now required"),
                (false, true, Side::Output) => {
                    self.note(&path, Move::Narrows, "it is now always there")
                }
                (true, false, Side::Input) => self.note(&path, Move::Widens, "it is now optional"),
                (true, false, Side::Output) => {
                    self.note(&path, Move::Widens, "it may now be missing")
                }
                _ => {}
            }
        }
        match (*old_rest == false, *new_rest == false) {
            (false, true) if self.closed && self.is_plainly_open(old, None) => {
                self.note(path, Move::Neither, "undeclared keys are no longer allowed")
            }
            (false, true) => {
                self.note(path, Move::Narrows, "undeclared keys are no longer allowed")
            }
            (true, false) => self.note(path, Move::Widens, "undeclared keys are now allowed"),
            _ => self.schemas(old_rest, new_rest, &join(path, "*")),
        }
    }

    /// Whether only its openness let `old` take the key `name`, or with `None` any key that it does
    /// not list. A map's keys are declared, and so may be those of a schema that it is combined with.
    fn is_plainly_open(&self, old: &Value, name: Option<&str>) -> bool {
        let combined = self.open.iter().any(|(schema, _)| {
            let has = |key: &str| schema.get(key).is_some();
            has("allOf")
                || (has("properties") && ["anyOf", "oneOf", "$ref", "if"].into_iter().any(has))
        });
        let declared = match name {
            Some(name) => combined && declares(self.roots[0], name),
            None => combined || old.get("properties").is_none(),
        };
        !declared
            && old.get("patternProperties").is_none()
            && old.get("additionalProperties").is_none_or(|rest| {
                *rest == true || rest.as_object().is_some_and(|rest| rest.is_empty())
            })
    }

    /// `unsent` says that a caller who keeps to the declared keys never sent this one.
    fn addition(
        &mut self,
        old: &'a Value,
        added: &'a Value,
        newly_required: bool,
        unsent: bool,
        path: &str,
    ) {
        // Until now, the name fell under `additionalProperties`, unless a pattern took it.
        let rest = old
            .get("additionalProperties")
            .filter(|_| old.get("patternProperties").is_none())
            .unwrap_or(&ANY);
        let found = self.trial(|walk| walk.schemas(rest, added, path));
        let narrows = found
            .iter()
            .any(|difference| difference.moves.breaks(Side::Input));
        let (moves, words) = match self.side {
            Side::Output if old["additionalProperties"] == false => (
                Move::Widens,
                "it was added, where no other keys were promised",
            ),
            Side::Output
                if found
                    .iter()
                    .any(|difference| difference.moves.breaks(Side::Output)) =>
            {
                (Move::Widens, "it was added, and is unlike the other values")
            }
            Side::Output => (Move::Neither, "it was added"),
            Side::Input if newly_required => (Move::Both, "it was added, and is required"),
            Side::Input if narrows && !unsent => (
                Move::Both,
                "it was added as optional, but the old schema took other values under that name",
            ),
            Side::Input if narrows && !self.closed => (
                Move::Both,
                "it was added as optional, but the old schema took other values under that name (it lacks `additionalProperties: false`); if callers send only declared keys, use `--assume-closed`",
            ),
            Side::Input => (Move::Widens, "it was added, and is optional"),
        };
        self.note(path, moves, words);
    }
}
