//! `anyOf` and `oneOf`, whose forms are matched by what they are and not by their place.

use serde_json::Value;

use super::values::{choices, holds, list, required, type_words, types};
use super::{Move, Side, Walk, has_only, keys};
use crate::diff::change::short;

impl<'a> Walk<'a> {
    /// Compares a bare union with a schema of another make, as when a value becomes nullable.
    pub(super) fn lone_union(&mut self, old: &'a Value, new: &'a Value, path: &str) -> bool {
        let forms = |side, schema: &'a Value| {
            let key = ["anyOf", "oneOf"]
                .into_iter()
                .find(|key| has_only(schema, key))?;
            Some(list(&schema[key]))
                .filter(|forms| key == "anyOf" || self.are_disjoint(side, forms))
        };
        let alone = std::slice::from_ref;
        let (before, after) = match (forms(0, old), forms(1, new)) {
            (Some(before), Some(after)) => {
                self.forms(before, after, path, Self::schemas);
                return true;
            }
            (Some(before), None) if new.get("oneOf").is_none() => (before, alone(new)),
            (None, Some(after)) if old.get("oneOf").is_none() => (alone(old), after),
            _ => return false,
        };
        // The lone schema's annotations have been compared already.
        self.forms(before, after, path, |walk, old, new, path| {
            walk.conditions(walk.resolved(0, old), walk.resolved(1, new), path);
        });
        true
    }

    pub(super) fn unions(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        for key in ["anyOf", "oneOf"] {
            match (old[key].as_array(), new[key].as_array()) {
                (None, None) => {}
                (None, Some(_)) => self.note(
                    path,
                    Move::Narrows,
                    format!("it must now fit the forms under `{key}`"),
                ),
                (Some(_), None) => self.note(
                    path,
                    Move::Widens,
                    format!("it need no longer fit the forms under `{key}`"),
                ),
                (Some(before), Some(after))
                    if key == "anyOf"
                        || (self.are_disjoint(0, before) && self.are_disjoint(1, after)) =>
                {
                    self.forms(before, after, path, Self::schemas);
                }
                // Where forms overlap, widening one can make a value fit two, and so fail.
                _ => self.opaque(key, old, new, path),
            }
        }
    }

    fn forms(
        &mut self,
        old: &'a [Value],
        new: &'a [Value],
        path: &str,
        compare: fn(&mut Self, &'a Value, &'a Value, &str),
    ) {
        let mut unmatched: Vec<_> = new.iter().map(|form| (self.label(1, form), form)).collect();
        for before in old {
            let label = self.label(0, before);
            let namesakes = unmatched.iter().any(|(other, _)| *other == label);
            let mut best: Option<((usize, usize), _, _)> = None;
            for (at, (other, after)) in unmatched.iter().enumerate() {
                if namesakes && *other != label {
                    continue;
                }
                let found = self.trial(|walk| compare(walk, before, after, path));
                let count = |side| {
                    found
                        .iter()
                        .filter(|difference| difference.moves.breaks(side))
                        .count()
                };
                let cost = (count(self.side), found.len());
                let fits = namesakes || count(Side::Input) == 0 || count(Side::Output) == 0;
                if fits && best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                    best = Some((cost, at, found));
                }
            }
            match best {
                Some((_, at, found)) => {
                    unmatched.remove(at);
                    self.found.extend(found);
                }
                None => self.note(path, Move::Narrows, format!("it can no longer be {label}")),
            }
        }
        for (label, _) in unmatched {
            self.note(path, Move::Widens, format!("it can now be {label}"));
        }
    }

    /// What a person would call a form: its values, its tag or its type.
    fn label(&self, side: usize, form: &'a Value) -> String {
        let form = self.resolved(side, form);
        if let Some(values) = choices(form) {
            return short(
                values
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(" or "),
            );
        }
        let tag = required(form).into_iter().find_map(|name| {
            match choices(self.resolved(side, &form["properties"][name]))?.as_slice() {
                [only] => Some(format!("an object whose `{name}` is {}", short(only))),
                _ => None,
            }
        });
        tag.unwrap_or_else(
            || match keys(&form["properties"]).collect::<Vec<_>>().as_slice() {
                [only] => format!("an object with `{only}`"),
                _ => format!("of type {}", type_words(&types(form))),
            },
        )
    }

    /// Whether no value fits two forms, so that `oneOf` means what `anyOf` does.
    fn are_disjoint(&self, side: usize, forms: &'a [Value]) -> bool {
        let forms: Vec<_> = forms.iter().map(|form| self.resolved(side, form)).collect();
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
        forms
            .iter()
            .enumerate()
            .all(|(at, a)| forms[..at].iter().all(|b| apart(a, b)))
    }
}

fn share_no_value(a: &Value, b: &Value) -> bool {
    // Lists and objects may be equal to JSON Schema and not to `holds`.
    let differ = |(a, b): (Vec<&Value>, Vec<&Value>)| {
        a.iter()
            .all(|value| !value.is_array() && !value.is_object() && !holds(&b, value))
    };
    types(a).is_disjoint(&types(b)) || choices(a).zip(choices(b)).is_some_and(differ)
}
