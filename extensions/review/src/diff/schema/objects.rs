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
                    self.addition(old, added, is && !was, &path);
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
            (false, true) => {
                self.note(path, Move::Narrows, "undeclared keys are no longer allowed")
            }
            (true, false) => self.note(path, Move::Widens, "undeclared keys are now allowed"),
            _ => self.schemas(old_rest, new_rest, &join(path, "*")),
        }
    }

    fn addition(&mut self, old: &'a Value, added: &'a Value, newly_required: bool, path: &str) {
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
            Side::Input if narrows => (
                Move::Both,
                "it was added as optional, but the old schema took other values under that name (it lacks `additionalProperties: false`)",
            ),
            Side::Input => (Move::Widens, "it was added, and is optional"),
        };
        self.note(path, moves, words);
    }
}
