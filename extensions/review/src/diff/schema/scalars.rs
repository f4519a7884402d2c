//! The keywords that hold no schema.

use std::cmp::Ordering;

use serde_json::Value;

use super::values::{choices, holds, order, same_or_absent, type_words, types};
use super::{Move, Walk};
use crate::diff::change::{altered, short};

const LOWER: [&str; 5] = [
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "minProperties",
];
const UPPER: [&str; 5] = [
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
    "maxProperties",
];
const OTHER: [&str; 4] = ["pattern", "format", "multipleOf", "uniqueItems"];

pub(super) fn is_keyword(key: &str) -> bool {
    [&LOWER[..], &UPPER, &OTHER, &["type", "enum", "const"]]
        .iter()
        .any(|keys| keys.contains(&key))
}

impl Walk<'_> {
    pub(super) fn scalars(&mut self, old: &Value, new: &Value, path: &str) {
        let (before, after) = (types(old), types(new));
        if before != after && (old.get("type").is_some() || new.get("type").is_some()) {
            let words = format!(
                "its type went from {} to {}",
                type_words(&before),
                type_words(&after)
            );
            self.note(
                path,
                Move::of(!before.is_subset(&after), !after.is_subset(&before)),
                words,
            );
        }
        self.choices(old, new, path);
        for key in LOWER.into_iter().chain(UPPER).chain(OTHER) {
            let [old, new] =
                [old, new].map(|schema| schema.get(key).filter(|value| !is_void(key, value)));
            if !same_or_absent(old, new) {
                self.note(path, movement(key, old, new), altered(key, old, new));
            }
        }
    }

    fn choices(&mut self, old: &Value, new: &Value, path: &str) {
        let words = |values: &[&Value]| {
            short(
                values
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(", "),
            )
        };
        match (choices(old), choices(new)) {
            (Some(old), Some(new)) => {
                for (from, to, moves, verb) in [
                    (&old, &new, Move::Narrows, "no longer"),
                    (&new, &old, Move::Widens, "now"),
                ] {
                    let only: Vec<_> = from
                        .iter()
                        .copied()
                        .filter(|value| !holds(to, value))
                        .collect();
                    if !only.is_empty() {
                        self.note(path, moves, format!("it can {verb} be {}", words(&only)));
                    }
                }
            }
            (None, Some(new)) => self.note(
                path,
                Move::Narrows,
                format!("it is now limited to {}", words(&new)),
            ),
            (Some(old), None) => self.note(
                path,
                Move::Widens,
                format!("it is no longer limited to {}", words(&old)),
            ),
            (None, None) => {}
        }
    }
}

/// Whether a keyword with this value asks nothing.
fn is_void(key: &str, value: &Value) -> bool {
    *value == false || (*value == 0 && ["minLength", "minItems", "minProperties"].contains(&key))
}

fn movement(key: &str, old: Option<&Value>, new: Option<&Value>) -> Move {
    match (old, new) {
        (None, _) => Move::Narrows,
        (_, None) => Move::Widens,
        (Some(Value::Number(old)), Some(Value::Number(new))) if key == "multipleOf" => {
            let divides =
                |a: Option<u64>, b: Option<u64>| a.zip(b).is_some_and(|(a, b)| b.is_multiple_of(a));
            Move::of(
                !divides(new.as_u64(), old.as_u64()),
                !divides(old.as_u64(), new.as_u64()),
            )
        }
        (Some(Value::Number(old)), Some(Value::Number(new))) => {
            let narrows = (order(old, new) == Some(Ordering::Less)) == LOWER.contains(&key);
            Move::of(narrows, !narrows)
        }
        _ => Move::Both,
    }
}
