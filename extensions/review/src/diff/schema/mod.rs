//! Compares two JSON Schemas.
//!
//! A schema's keywords are constraints that all must hold, so if none of them narrows, the schema
//! does not. Each is compared alone, and one that is not understood is assumed to both narrow
//! and widen.

mod dependencies;
mod disjoint;
mod keywords;
mod labels;
mod lists;
mod objects;
mod scalars;
mod unions;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;

use serde_json::{Value, json};
use tool_schema::raw;
use tool_schema::text::join_path;

use super::change::{Changes, Impact, breaking_if, describe};
use super::values::{all_keys, keys, same_or_absent};
pub(super) use keywords::is_constraint;
use keywords::{OPAQUE, has_only};

const MAX_DEPTH: usize = 64;
const MAX_STEPS: usize = 200_000;
/// The schema that accepts every value.
static ANY: Value = Value::Bool(true);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

/// How a difference changes the set of valid values.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Narrows,
    Widens,
    Both,
    /// No valid value is lost or gained, but more than the wording changed.
    Neither,
    Wording,
}

impl Direction {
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
    direction: Direction,
    message: String,
}

struct Comparer<'a> {
    roots: [&'a Value; 2],
    side: Side,
    /// Whether callers send only the keys that are declared.
    closed: bool,
    found: Vec<Difference>,
    /// The pairs being compared. Meeting one again ends a recursive schema.
    stack: Vec<(&'a Value, &'a Value)>,
    steps: usize,
    cycles: usize,
    /// Whether a recursive schema passes through a keyword such as `not`, which may reverse any change.
    non_monotonic: bool,
    /// Whether some part was too large, or behind a reference that could not be followed.
    incomplete: bool,
    /// Whether an `unevaluated` keyword was met, which tells a `true` schema from an absent one.
    has_unevaluated: bool,
    /// How each pair differs in its scalar keywords. Many parameters may refer to one large enum.
    scalars: HashMap<[*const Value; 2], Vec<(Direction, String)>>,
    /// The pairs in which nothing differs, each with `has_unevaluated` as it was then.
    unchanged: HashSet<([*const Value; 2], bool)>,
    /// The name of every property anywhere in the old schema.
    declared: OnceCell<HashSet<&'a str>>,
}

/// `renamed` is `old` with the new names of its parameters, if any has one. A `$ref` still points
/// into `old`, since an alias holds only at the top level.
pub(super) fn inputs(old: &Value, renamed: Option<&Value>, new: &Value, closed: bool) -> Changes {
    // Arguments are always an object, so `{}` means what `{"type": "object"}` does.
    let typed = |schema: &Value, other: &Value| {
        let mut typed = (other["type"] == "object" && !keys(schema).any(is_constraint))
            .then(|| schema.as_object().cloned())??;
        typed.insert("type".to_owned(), json!("object"));
        Some(Value::Object(typed))
    };
    let typed = [typed(old, new), typed(new, old)];
    let (old, new) = (
        typed[0].as_ref().unwrap_or(old),
        typed[1].as_ref().unwrap_or(new),
    );
    compare(old, renamed, new, Side::Input, closed)
}

pub(super) fn outputs(old: &Value, new: &Value) -> Changes {
    compare(old, None, new, Side::Output, false)
}

fn compare(old: &Value, renamed: Option<&Value>, new: &Value, side: Side, closed: bool) -> Changes {
    if old == new {
        return Changes::new();
    }
    let mut comparer = Comparer {
        roots: [old, new],
        side,
        closed,
        found: Vec::new(),
        stack: Vec::new(),
        steps: 0,
        cycles: 0,
        non_monotonic: false,
        incomplete: false,
        has_unevaluated: false,
        scalars: HashMap::new(),
        unchanged: HashSet::new(),
        declared: OnceCell::new(),
    };
    comparer.annotations(
        &[comparer.ref_chain(0, old), comparer.ref_chain(1, new)],
        "",
    );
    let old = comparer.resolved(0, renamed.unwrap_or(old));
    comparer.constraints(old, comparer.resolved(1, new), "");
    if comparer.incomplete {
        comparer.record("", Direction::Both, "the schema changed, and is too large to compare or has a reference that cannot be followed");
    }
    let mut changes = Changes::new();
    let mut seen = BTreeSet::new();
    for Difference { direction, message } in comparer.found {
        let impact = match direction {
            Direction::Wording => Impact::Wording,
            _ => breaking_if(comparer.non_monotonic || direction.breaks(side)),
        };
        if seen.insert((impact, message.clone())) {
            changes.push((impact, message));
        }
    }
    changes
}

fn count_breaking(found: &[Difference], side: Side) -> usize {
    found.iter().filter(|it| it.direction.breaks(side)).count()
}

impl<'a> Comparer<'a> {
    fn record(&mut self, path: &str, direction: Direction, message: impl Display) {
        let subject = match self.side {
            Side::Input => "input",
            Side::Output => "output",
        };
        let message = match path {
            "" => format!("{subject}: {message}"),
            _ => format!("{subject} `{path}`: {message}"),
        };
        self.found.push(Difference { direction, message });
    }

    /// The differences that `compare` finds, without keeping them.
    fn dry_run(&mut self, compare: impl FnOnce(&mut Self)) -> Vec<Difference> {
        let start = self.found.len();
        compare(self);
        self.found.split_off(start)
    }

    /// Runs `compare` where any change of meaning may both narrow and widen, and marks it so.
    fn both_ways(&mut self, compare: impl FnOnce(&mut Self)) {
        let cycles = self.cycles;
        for mut difference in self.dry_run(compare) {
            if difference.direction != Direction::Wording {
                difference.direction = Direction::Both;
            }
            self.found.push(difference);
        }
        self.non_monotonic |= self.cycles > cycles;
    }

    /// The schemas from `schema` to the first that is more than a reference.
    fn ref_chain(&self, side: usize, schema: &'a Value) -> Vec<&'a Value> {
        let next = |schema: &&'a Value| {
            raw::target(self.roots[side], schema).filter(|_| has_only(schema, "$ref"))
        };
        std::iter::successors(Some(schema), next)
            .take(MAX_DEPTH)
            .collect()
    }

    fn resolved(&self, side: usize, schema: &'a Value) -> &'a Value {
        self.ref_chain(side, schema).pop().unwrap_or(schema)
    }

    fn schemas(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let chains = [self.ref_chain(0, old), self.ref_chain(1, new)];
        self.annotations(&chains, path);
        self.constraints(self.resolved(0, old), self.resolved(1, new), path);
    }

    fn annotations(&mut self, chains: &[Vec<&'a Value>; 2], path: &str) {
        let schemas = chains.concat();
        let all = all_keys(schemas.iter().copied());
        self.incomplete |= all.contains("$dynamicRef") || all.contains("$recursiveRef");
        // A nested `$id` changes what the references under it mean.
        let is_root = |schema: &Value| self.roots.iter().any(|root| std::ptr::eq(*root, schema));
        let has_nested_id = |schema: &Value| schema.get("$id").is_some() && !is_root(schema);
        self.incomplete |= schemas.into_iter().any(has_nested_id);
        for key in all
            .into_iter()
            .filter(|key| !is_constraint(key) && !["$defs", "definitions"].contains(key))
        {
            let [old, new] = chains
                .each_ref()
                .map(|chain| chain.iter().find_map(|schema| schema.get(key)));
            if !same_or_absent(old, new) {
                let direction = match key {
                    // A call that leaves the parameter out is still valid, but now does something else.
                    "default" if self.side == Side::Input && old.is_some() && new.is_some() => {
                        Direction::Both
                    }
                    _ => Direction::Wording,
                };
                self.record(path, direction, describe(key, old, new));
            }
        }
    }

    fn constraints(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        if self
            .stack
            .iter()
            .any(|(a, b)| std::ptr::eq(*a, old) && std::ptr::eq(*b, new))
        {
            self.cycles += 1;
            return;
        }
        let pair = ([old, new].map(std::ptr::from_ref), self.has_unevaluated);
        if self.unchanged.contains(&pair) {
            return;
        }
        self.steps += 1;
        if self.steps > MAX_STEPS || self.stack.len() > MAX_DEPTH {
            self.incomplete = true;
            return;
        }
        let all = all_keys([old, new]);
        match (*old == false, *new == false) {
            (true, true) => return,
            (true, false) => return self.record(path, Direction::Widens, "it is now allowed"),
            (false, true) => {
                return self.record(path, Direction::Narrows, "it is no longer allowed");
            }
            _ if all.is_empty() => return,
            _ => {}
        }
        let before = (self.found.len(), self.cycles);
        self.stack.push((old, new));
        // The `unevaluated` keywords depend on what every other keyword has looked at.
        if all.iter().any(|key| key.starts_with("unevaluated")) {
            self.has_unevaluated = true;
            self.both_ways(|comparer| comparer.keywords(old, new, path));
        } else if !self.bare_union(old, new, path) {
            self.keywords(old, new, path);
        }
        self.stack.pop();
        // A pair on a cycle was only assumed to be unchanged.
        if before == (self.found.len(), self.cycles) {
            self.unchanged.insert(pair);
        }
    }

    fn keywords(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let [before, after] = [old, new].map(|schema| schema.get("additionalProperties"));
        if self.has_unevaluated && before.is_some() != after.is_some() {
            self.record(
                path,
                Direction::Both,
                describe("additionalProperties", before, after),
            );
        }
        self.scalars(old, new, path);
        self.object(old, new, path);
        self.property_names(old, new, path);
        self.dependencies(old, new, path);
        self.unions(old, new, path);
        self.items(old, new, path);
        let [old_parts, new_parts] = [old, new].map(|schema| raw::list(schema.get("allOf")));
        for at in 0..old_parts.len().max(new_parts.len()) {
            let [before, after] = [old_parts, new_parts].map(|parts| parts.get(at).unwrap_or(&ANY));
            self.schemas(before, after, path);
        }
        let follow = |root, schema: &Value| match schema.get("$ref") {
            Some(_) => raw::target(root, schema),
            None => Some(&ANY),
        };
        match (follow(self.roots[0], old), follow(self.roots[1], new)) {
            (Some(before), Some(after)) => self.schemas(before, after, path),
            _ => self.incomplete = true,
        }
        for key in OPAQUE {
            self.opaque(key, old, new, path);
        }
    }

    fn opaque(&mut self, key: &str, old: &'a Value, new: &'a Value, path: &str) {
        let (old, new) = (old.get(key), new.get(key));
        if old.is_none() && new.is_none() {
            return;
        }
        let Some(pairs) = old.zip(new).and_then(|(old, new)| pair_up(key, old, new)) else {
            return self.record(path, Direction::Both, describe(key, old, new));
        };
        let path = join_path(path, &format!("({key})"));
        for (old, new) in pairs {
            self.both_ways(|comparer| comparer.schemas(old, new, &path));
        }
    }
}

/// The subschemas at the same places in two values of `key`. `None` if anything else differs.
fn pair_up<'a>(key: &str, old: &'a Value, new: &'a Value) -> Option<Vec<(&'a Value, &'a Value)>> {
    match key {
        "minContains" | "maxContains" | "nullable" | "contentEncoding" => {
            (old == new).then(Vec::new)
        }
        "patternProperties" => {
            let (old, new) = (old.as_object()?, new.as_object()?);
            let pairs = old.iter().map(|(name, old)| Some((old, new.get(name)?)));
            (old.len() == new.len()).then(|| pairs.collect())?
        }
        _ => match (old.as_array(), new.as_array()) {
            (None, None) => Some(vec![(old, new)]),
            (Some(old), Some(new)) if old.len() == new.len() => Some(old.iter().zip(new).collect()),
            _ => None,
        },
    }
}
