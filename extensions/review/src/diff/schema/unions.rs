//! Compares `anyOf` and `oneOf`, whose branches are matched by content and not by position.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;
use tool_schema::raw;

use super::keywords::has_only;
use super::labels::{Label, Tag};
use super::{Comparer, Direction, Side, count_breaking};

/// How many new branches an old one is tried against. Missing its match can only make a change
/// look worse than it is.
const MAX_CANDIDATES: usize = 64;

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
        let mut unmatched = Unmatched::new(new, |branch| self.label(1, branch));
        for before in old {
            let label = self.label(0, before);
            let (candidates, same_label) = unmatched.candidates(before, &label);
            let mut best: Option<((usize, usize), _, _)> = None;
            for at in candidates {
                let found = self.dry_run(|comparer| compare(comparer, before, &new[at], path));
                let count = |side| count_breaking(&found, side);
                let cost = (count(self.side), found.len());
                let fits = same_label || count(Side::Input) == 0 || count(Side::Output) == 0;
                if fits && best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                    best = Some((cost, at, found));
                }
                if cost == (0, 0) {
                    break;
                }
            }
            match best {
                Some((_, at, found)) => {
                    unmatched.remove(at);
                    self.found.extend(found);
                }
                None => {
                    let message = format!("it can no longer be {}", label.text);
                    self.record(path, Direction::Narrows, message);
                }
            }
        }
        for label in unmatched.labels.into_iter().flatten() {
            self.record(
                path,
                Direction::Widens,
                format!("it can now be {}", label.text),
            );
        }
    }
}

/// The new branches that no old one has been matched with, by their positions.
struct Unmatched<'a> {
    branches: &'a [Value],
    labels: Vec<Option<Label<'a>>>,
    by_text: HashMap<String, BTreeSet<usize>>,
    by_schema: HashMap<&'a Value, BTreeSet<usize>>,
    by_tag: BTreeSet<(Option<Tag<'a>>, usize)>,
}

impl<'a> Unmatched<'a> {
    fn new(branches: &'a [Value], label: impl Fn(&'a Value) -> Label<'a>) -> Self {
        let mut all = Self {
            branches,
            labels: Vec::new(),
            by_text: HashMap::new(),
            by_schema: HashMap::new(),
            by_tag: BTreeSet::new(),
        };
        for (at, branch) in branches.iter().enumerate() {
            let label = label(branch);
            all.by_text
                .entry(label.text.clone())
                .or_default()
                .insert(at);
            all.by_schema.entry(branch).or_default().insert(at);
            all.by_tag.insert((label.tag, at));
            all.labels.push(Some(label));
        }
        all
    }

    /// The branches that `old` may have become, and whether they have its label.
    fn candidates(&self, old: &Value, label: &Label<'a>) -> (BTreeSet<usize>, bool) {
        if let Some(same) = self.by_text.get(&label.text).filter(|it| !it.is_empty()) {
            let equal = self.by_schema.get(old).and_then(BTreeSet::first);
            let first = same.iter().take(MAX_CANDIDATES);
            let equal = equal.filter(|at| same.contains(at));
            return (first.chain(equal).copied().collect(), true);
        }
        // A branch with another value for the same tag is neither wider nor narrower.
        let start = (label.tag, 0);
        let end = label.tag.map_or(start, |tag| (Some(tag), usize::MAX));
        let others = self.by_tag.range(..start).chain(self.by_tag.range(end..));
        (
            others.take(MAX_CANDIDATES).map(|(_, at)| *at).collect(),
            false,
        )
    }

    fn remove(&mut self, at: usize) {
        let Some(label) = self.labels[at].take() else {
            return;
        };
        self.by_tag.remove(&(label.tag, at));
        self.by_text.entry(label.text).or_default().remove(&at);
        self.by_schema
            .entry(&self.branches[at])
            .or_default()
            .remove(&at);
    }
}
