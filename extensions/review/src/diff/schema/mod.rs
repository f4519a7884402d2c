//! Compares two JSON Schemas.
//!
//! A schema's keywords are conditions that all must hold, so if none of them narrows, the schema
//! does not. Each is compared alone, and one that is not understood is taken to move both ways.

mod objects;
mod scalars;
mod unions;
mod values;

use std::collections::BTreeSet;

use serde_json::Value;

use super::Differ;
use super::change::{Impact, Notes, altered, breaking_if};

const DEEPEST: usize = 64;
const MOST_STEPS: usize = 200_000;
/// The schema that takes everything.
static ANY: Value = Value::Bool(true);

/// Conditions that are compared only for being the same.
const OPAQUE: [&str; 18] = [
    "not",
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
    "propertyNames",
    "patternProperties",
    "prefixItems",
    "additionalItems",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "unevaluatedProperties",
    "unevaluatedItems",
    "nullable",
    "contentEncoding",
];
const STRUCTURAL: [&str; 8] = [
    "properties",
    "required",
    "additionalProperties",
    "items",
    "anyOf",
    "oneOf",
    "allOf",
    "$ref",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Input,
    Output,
}

/// How a difference moves the set of valid values.
#[derive(Clone, Copy, PartialEq)]
enum Move {
    Narrows,
    Widens,
    Both,
    /// No valid value is lost or gained, but there is more than words to it.
    Neither,
    Wording,
}

impl Move {
    fn of(narrows: bool, widens: bool) -> Self {
        match (narrows, widens) {
            (true, true) => Self::Both,
            (true, false) => Self::Narrows,
            (false, true) => Self::Widens,
            (false, false) => Self::Neither,
        }
    }

    fn breaks(self, side: Side) -> bool {
        matches!(
            (self, side),
            (Self::Both, _) | (Self::Narrows, Side::Input) | (Self::Widens, Side::Output)
        )
    }
}

struct Difference {
    path: String,
    moves: Move,
    words: String,
}

struct Walk<'a> {
    roots: [&'a Value; 2],
    side: Side,
    /// Callers send only the keys that are declared.
    closed: bool,
    found: Vec<Difference>,
    /// The pairs being compared. Meeting one again ends a recursive schema.
    open: Vec<(&'a Value, &'a Value)>,
    steps: usize,
    cycles: usize,
    /// A change may count in reverse somewhere, as under `not`.
    tangled: bool,
    /// Some part could not be followed.
    blind: bool,
    /// An `unevaluated` keyword was met, to which `true` and absence are not the same.
    evaluating: bool,
}

pub(super) fn compare(old: &Value, new: &Value, side: Side, differ: &Differ) -> Notes {
    if old == new {
        return Notes::new();
    }
    let mut walk = Walk {
        roots: [old, new],
        side,
        closed: differ.assume_closed && side == Side::Input,
        found: Vec::new(),
        open: Vec::new(),
        steps: 0,
        cycles: 0,
        tangled: false,
        blind: false,
        evaluating: false,
    };
    walk.schemas(old, new, "");
    if walk.blind {
        walk.note("", Move::Both, "the schema changed, and is too large to compare or has a reference that cannot be followed");
    }
    let subject = if side == Side::Input {
        "input"
    } else {
        "output"
    };
    let notes = walk.found.iter().map(|Difference { path, moves, words }| {
        let impact = match moves {
            Move::Wording => Impact::Wording,
            _ => breaking_if(walk.tangled || moves.breaks(side)),
        };
        match path.as_str() {
            "" => (impact, format!("{subject}: {words}")),
            _ => (impact, format!("{subject} `{path}`: {words}")),
        }
    });
    let mut seen = BTreeSet::new();
    notes.filter(|note| seen.insert(note.clone())).collect()
}

fn is_condition(key: &str) -> bool {
    OPAQUE.contains(&key) || STRUCTURAL.contains(&key) || scalars::is_keyword(key)
}

fn keys(schema: &Value) -> impl Iterator<Item = &str> {
    schema
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| key.as_str())
}

/// Whether `key` is the schema's one condition.
fn has_only(schema: &Value, key: &str) -> bool {
    schema.get(key).is_some() && keys(schema).all(|other| other == key || !is_condition(other))
}

fn target<'a>(root: &'a Value, reference: &Value) -> Option<&'a Value> {
    root.pointer(reference.as_str()?.strip_prefix('#')?)
}

impl<'a> Walk<'a> {
    fn note(&mut self, path: &str, moves: Move, words: impl Into<String>) {
        self.found.push(Difference {
            path: path.to_owned(),
            moves,
            words: words.into(),
        });
    }

    /// The differences that `compare` finds, without keeping them.
    fn trial(&mut self, compare: impl FnOnce(&mut Self)) -> Vec<Difference> {
        let start = self.found.len();
        compare(self);
        self.found.split_off(start)
    }

    /// Keeps what `compare` finds, in a place where any change of meaning may cut both ways.
    fn strictly(&mut self, compare: impl FnOnce(&mut Self)) {
        let (start, cycles) = (self.found.len(), self.cycles);
        compare(self);
        self.tangled |= self.cycles > cycles;
        for difference in self.found[start..]
            .iter_mut()
            .filter(|found| found.moves != Move::Wording)
        {
            difference.moves = Move::Both;
        }
    }

    /// The schemas from `schema` to the first that is more than a reference.
    fn chain(&self, side: usize, schema: &'a Value) -> Vec<&'a Value> {
        let next = |schema: &&'a Value| {
            target(self.roots[side], &schema["$ref"]).filter(|_| has_only(schema, "$ref"))
        };
        std::iter::successors(Some(schema), next)
            .take(DEEPEST)
            .collect()
    }

    fn resolved(&self, side: usize, schema: &'a Value) -> &'a Value {
        self.chain(side, schema).pop().unwrap_or(schema)
    }

    fn schemas(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let chains = [self.chain(0, old), self.chain(1, new)];
        self.annotations(&chains, path);
        self.conditions(self.resolved(0, old), self.resolved(1, new), path);
    }

    fn annotations(&mut self, chains: &[Vec<&'a Value>; 2], path: &str) {
        let all: BTreeSet<_> = chains
            .iter()
            .flatten()
            .flat_map(|schema| keys(schema))
            .collect();
        self.blind |= all.contains("$dynamicRef") || all.contains("$recursiveRef");
        // A nested `$id` changes what the references under it mean.
        let is_root = |schema: &Value| self.roots.iter().any(|root| std::ptr::eq(*root, schema));
        self.blind |= chains
            .iter()
            .flatten()
            .any(|schema| schema.get("$id").is_some() && !is_root(schema));
        for key in all
            .into_iter()
            .filter(|key| !is_condition(key) && !["$defs", "definitions"].contains(key))
        {
            let [old, new] = chains
                .each_ref()
                .map(|chain| chain.iter().find_map(|schema| schema.get(key)));
            if !values::same_or_absent(old, new) {
                let moves = match key {
                    // A call that leaves the parameter out is still valid, but now does something else.
                    "default" if self.side == Side::Input && old.is_some() && new.is_some() => {
                        Move::Both
                    }
                    _ => Move::Wording,
                };
                self.note(path, moves, altered(key, old, new));
            }
        }
    }

    fn conditions(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        if self
            .open
            .iter()
            .any(|(a, b)| std::ptr::eq(*a, old) && std::ptr::eq(*b, new))
        {
            self.cycles += 1;
            return;
        }
        self.steps += 1;
        if self.steps > MOST_STEPS || self.open.len() > DEEPEST {
            self.blind = true;
            return;
        }
        match (*old == false, *new == false) {
            (true, true) => return,
            (true, false) => return self.note(path, Move::Widens, "it is now allowed"),
            (false, true) => return self.note(path, Move::Narrows, "it is no longer allowed"),
            _ if keys(old).chain(keys(new)).next().is_none() => return,
            _ => {}
        }
        self.open.push((old, new));
        // These depend on what every other keyword has looked at.
        if keys(old)
            .chain(keys(new))
            .any(|key| key.starts_with("unevaluated"))
        {
            self.evaluating = true;
            self.strictly(|walk| walk.keywords(old, new, path));
        } else if !self.lone_union(old, new, path) {
            self.keywords(old, new, path);
        }
        self.open.pop();
    }

    fn keywords(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        for key in ["items", "additionalProperties"] {
            if self.evaluating && old.get(key).is_some() != new.get(key).is_some() {
                self.note(path, Move::Both, altered(key, old.get(key), new.get(key)));
            }
        }
        self.scalars(old, new, path);
        self.object(old, new, path);
        self.unions(old, new, path);
        if old["items"].is_array() || new["items"].is_array() {
            self.opaque("items", old, new, path);
        } else {
            let [before, after] = [old, new].map(|schema| schema.get("items").unwrap_or(&ANY));
            self.schemas(before, after, &format!("{path}[]"));
        }
        for at in 0..values::list(&old["allOf"])
            .len()
            .max(values::list(&new["allOf"]).len())
        {
            let [before, after] = [old, new].map(|schema| schema["allOf"].get(at).unwrap_or(&ANY));
            self.schemas(before, after, path);
        }
        let follow = |root, schema: &Value| {
            schema
                .get("$ref")
                .map_or(Some(&ANY), |reference| target(root, reference))
        };
        match (follow(self.roots[0], old), follow(self.roots[1], new)) {
            (Some(before), Some(after)) => self.schemas(before, after, path),
            _ => self.blind = true,
        }
        for key in OPAQUE {
            self.opaque(key, old, new, path);
        }
    }

    fn opaque(&mut self, key: &str, old: &'a Value, new: &'a Value, path: &str) {
        let (old, new) = (old.get(key), new.get(key));
        let pairs: Option<Vec<_>> = match (key, old, new) {
            (_, None, None) => return,
            (
                "dependentRequired" | "minContains" | "maxContains" | "nullable"
                | "contentEncoding",
                ..,
            ) => (old == new).then(Vec::new),
            (
                "patternProperties" | "dependentSchemas" | "dependencies",
                Some(Value::Object(old)),
                Some(Value::Object(new)),
            ) if old.len() == new.len() => {
                let pair = |(name, old): (&String, &'a Value)| {
                    Some((
                        old,
                        new.get(name)
                            .filter(|new| *new == old || !(old.is_array() || new.is_array()))?,
                    ))
                };
                old.iter().map(pair).collect()
            }
            ("patternProperties" | "dependentSchemas" | "dependencies", ..) => None,
            (_, Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
                Some(old.iter().zip(new).collect())
            }
            (_, Some(old), Some(new)) if !old.is_array() && !new.is_array() => {
                Some(vec![(old, new)])
            }
            _ => None,
        };
        let Some(pairs) = pairs else {
            return self.note(path, Move::Both, altered(key, old, new));
        };
        let path = objects::join(path, &format!("({key})"));
        self.strictly(|walk| {
            pairs
                .into_iter()
                .for_each(|(old, new)| walk.schemas(old, new, &path))
        });
    }
}
