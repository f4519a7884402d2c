//! Whether two branches of a union can take the same value. Where it cannot tell, it says yes.

use serde_json::Value;

use super::{Keywords, branches, list, properties, target, text};
use crate::check::hidden;

/// How far two recursive types are compared.
const DEPTH: u8 = 6;

pub(super) struct Overlap<'o> {
    definitions: &'o Keywords,
}

impl<'o> Overlap<'o> {
    pub(super) fn new(definitions: &'o Keywords) -> Self {
        Self { definitions }
    }

    pub(super) fn may_share_a_value(&self, a: &Keywords, b: &Keywords) -> bool {
        self.takes(a, b, false, DEPTH) && self.takes(b, a, false, DEPTH)
    }

    /// A key of `later` that serde would skip by reading the value as `earlier`.
    pub(super) fn lost_key(&self, earlier: &Keywords, later: &Keywords) -> Option<String> {
        self.lost(earlier, later, DEPTH)
    }

    /// The shapes that `schema` stands for; none for a recursive type that is still being written.
    fn shapes<'k>(&'k self, schema: &'k Keywords, depth: u8) -> Vec<&'k Keywords> {
        match (target(schema, self.definitions), branches(schema).next()) {
            (Some(target), _) if depth > 0 => self.shapes(target, depth - 1),
            _ if schema.contains_key("$ref") => Vec::new(),
            (_, Some(_)) => branches(schema)
                .flat_map(|branch| self.shapes(branch, depth))
                .collect(),
            _ => vec![schema],
        }
    }

    /// Whether `a` takes some value of `b`; with `as_serde`, skipping unknown keys where serde does.
    fn takes(&self, a: &Keywords, b: &Keywords, as_serde: bool, depth: u8) -> bool {
        let (ours, theirs) = (self.shapes(a, depth), self.shapes(b, depth));
        if ours.is_empty() || theirs.is_empty() || depth == 0 {
            return !as_serde || a.get("$ref") == b.get("$ref");
        }
        ours.iter().any(|a| {
            theirs
                .iter()
                .any(|b| self.shape_takes(a, b, as_serde, depth - 1))
        })
    }

    fn shape_takes(&self, a: &Keywords, b: &Keywords, as_serde: bool, depth: u8) -> bool {
        let kind = |schema| text(schema, "type").replace("integer", "number");
        if kind(a) != kind(b) && !kind(a).is_empty() && !kind(b).is_empty() {
            return false;
        }
        if a.contains_key("enum") && b.contains_key("enum") {
            return list(a, "enum")
                .iter()
                .any(|value| list(b, "enum").contains(value));
        }
        let mut needed = list(a, "required")
            .iter()
            .chain(list(b, "required"))
            .filter_map(Value::as_str);
        needed.all(|key| match (property(a, key), property(b, key)) {
            (Some(a), Some(b)) => self.takes(a, b, as_serde, depth),
            (None, Some(_)) => as_serde && a.contains_key(hidden::LOOSE),
            _ => false,
        })
    }

    fn lost(&self, earlier: &Keywords, later: &Keywords, depth: u8) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let (ours, theirs) = (self.shapes(earlier, depth), self.shapes(later, depth));
        let mut pairs = ours
            .iter()
            .flat_map(|a| theirs.iter().map(move |b| (*a, *b)));
        pairs.find_map(|(a, b)| {
            if a == b || !self.shape_takes(a, b, true, depth) {
                return None;
            }
            let inner =
                |name| self.lost(a.get(name)?.as_object()?, b.get(name)?.as_object()?, depth);
            let loose = a.contains_key(hidden::LOOSE);
            let in_properties = properties(b).find_map(|(key, schema)| match property(a, key) {
                Some(ours) => self.lost(ours, schema.as_object()?, depth),
                None => loose.then(|| key.clone()),
            });
            let in_map = || {
                (loose && b.get("additionalProperties")?.is_object())
                    .then(|| "the map's other keys".to_owned())
            };
            in_properties
                .or_else(in_map)
                .or_else(|| inner("items"))
                .or_else(|| inner("additionalProperties"))
        })
    }
}

fn property<'k>(schema: &'k Keywords, key: &str) -> Option<&'k Keywords> {
    let declared = schema
        .get("properties")
        .and_then(|properties| properties.get(key));
    declared.or(schema.get("additionalProperties"))?.as_object()
}
