//! Whether two branches of a union can take the same value. Where it cannot tell, it says yes.

use serde_json::Value;
use serde_json::json;

use crate::formats::rust_range;
use crate::json::Number;
use crate::model::{Schema, SchemaMap, entries};

/// How far two recursive types are compared.
const DEPTH: u8 = 6;

pub(super) struct Overlap<'o> {
    definitions: &'o SchemaMap,
}

impl<'o> Overlap<'o> {
    pub(super) fn new(definitions: &'o SchemaMap) -> Self {
        Self { definitions }
    }

    pub(super) fn may_share_a_value(&self, a: &Schema, b: &Schema) -> bool {
        self.takes(a, b, false, DEPTH) && self.takes(b, a, false, DEPTH)
    }

    /// A key of `later` that serde would skip by reading the value as `earlier`.
    pub(super) fn lost_key(&self, earlier: &Schema, later: &Schema) -> Option<String> {
        self.lost(earlier, later, DEPTH)
    }

    /// Whether `schema` may take a value of the JSON type `kind`.
    pub(super) fn takes_type(&self, schema: &Schema, kind: &str) -> bool {
        self.takes(
            schema,
            &Schema::from_value(&json!({"type": kind})),
            false,
            DEPTH,
        ) || self
            .shapes(schema, DEPTH)
            .iter()
            .any(|shape| shape.text("type") == kind)
    }

    /// A keyword that serde ignores, and without which `earlier` would take a value of `later`.
    pub(super) fn ignored_difference(
        &self,
        earlier: &Schema,
        later: &Schema,
    ) -> Option<&'static str> {
        let mut ours = self.shapes(earlier, DEPTH).into_iter();
        ours.find_map(|a| {
            ignored_keyword(&mut a.clone()).filter(|_| self.takes(a, later, true, DEPTH))
        })
    }

    /// Whether the items of a list that `later` takes could stand for the fields of a struct in `earlier`.
    pub(super) fn takes_as_list(&self, earlier: &Schema, later: &Schema) -> bool {
        let lists = self.shapes(later, DEPTH);
        let mut objects = self.shapes(earlier, DEPTH).into_iter();
        objects.any(|object| {
            lists
                .iter()
                .any(|list| self.shape_takes_as_list(object, list))
        })
    }

    fn shape_takes_as_list(&self, object: &Schema, list: &Schema) -> bool {
        let fields = entries(&object.properties).map(|(_, field)| field);
        let mut items = list
            .prefix_items
            .iter()
            .flatten()
            .chain(list.items.as_deref().into_iter().cycle());
        let mut needed = fields.filter(|field| !field.rust.serde_default);
        object.properties.is_some()
            && list.text("type") == "array"
            && needed.all(|field| {
                items
                    .next()
                    .is_some_and(|item| self.takes(field, item, true, DEPTH))
            })
    }

    /// The shapes that `schema` stands for; none for a recursive type that is still being written.
    fn shapes<'k>(&'k self, schema: &'k Schema, depth: u8) -> Vec<&'k Schema> {
        match (schema.target(self.definitions), schema.branches().next()) {
            (Some(target), _) if depth > 0 => self.shapes(target, depth - 1),
            _ if schema.has("$ref") => Vec::new(),
            (_, Some(_)) => schema
                .branches()
                .flat_map(|branch| self.shapes(branch, depth))
                .collect(),
            _ => vec![schema],
        }
    }

    /// Whether `a` takes some value of `b`; with `as_serde`, skipping unknown keys where serde does.
    fn takes(&self, a: &Schema, b: &Schema, as_serde: bool, depth: u8) -> bool {
        let (ours, theirs) = (self.shapes(a, depth), self.shapes(b, depth));
        if ours.is_empty() || theirs.is_empty() || depth == 0 {
            return !as_serde || a.text("$ref") == b.text("$ref");
        }
        ours.iter().any(|a| {
            theirs
                .iter()
                .any(|b| self.shape_takes(a, b, as_serde, depth - 1))
        })
    }

    fn shape_takes(&self, a: &Schema, b: &Schema, as_serde: bool, depth: u8) -> bool {
        let kind = |schema: &Schema| schema.text("type").replace("integer", "number");
        if kind(a) != kind(b) && !kind(a).is_empty() && !kind(b).is_empty() {
            return false;
        }
        if a.has("enum") && b.has("enum") {
            return a
                .list("enum")
                .iter()
                .any(|value| b.list("enum").contains(value));
        }
        let mut needed = a
            .list("required")
            .iter()
            .chain(b.list("required"))
            .filter_map(Value::as_str);
        needed.all(|key| match (property(a, key), property(b, key)) {
            (Some(a), Some(b)) => self.takes(a, b, as_serde, depth),
            (None, Some(_)) => as_serde && a.rust.skips_unknown_keys,
            _ => false,
        })
    }

    fn lost(&self, earlier: &Schema, later: &Schema, depth: u8) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let (ours, theirs) = (self.shapes(earlier, depth), self.shapes(later, depth));
        let mut pairs = ours
            .iter()
            .flat_map(|a| theirs.iter().map(move |b| (*a, *b)));
        pairs.find_map(|(a, b)| {
            if a == b || !self.shape_takes(a, b, true, depth) {
                return None;
            }
            let inner = |a: &Option<Box<Schema>>, b: &Option<Box<Schema>>| {
                self.lost(a.as_ref()?.as_object()?, b.as_ref()?.as_object()?, depth)
            };
            let loose = a.rust.skips_unknown_keys;
            let in_properties =
                entries(&b.properties).find_map(|(key, schema)| match property(a, key) {
                    Some(ours) => self.lost(ours, schema.as_object()?, depth),
                    None => loose.then(|| key.to_owned()),
                });
            let in_map = || {
                (loose && b.additional_properties.as_ref()?.literal.is_none())
                    .then(|| "the map's other keys".to_owned())
            };
            in_properties
                .or_else(in_map)
                .or_else(|| inner(&a.items, &b.items))
                .or_else(|| inner(&a.additional_properties, &b.additional_properties))
        })
    }
}

fn property<'k>(schema: &'k Schema, key: &str) -> Option<&'k Schema> {
    schema
        .property(key)
        .or(schema.additional_properties.as_deref())?
        .as_object()
}

/// A keyword in `schema` that limits a value further than its Rust type does.
fn ignored_keyword(schema: &mut Schema) -> Option<&'static str> {
    let (least, most) = schema.rust.number.as_deref().and_then(rust_range).unzip();
    let differs = |name: &str, own: Option<Number>| {
        let declared = schema
            .keywords
            .get(name)
            .and_then(|limit| Number::from_json(limit.as_number()?));
        declared.is_some_and(|declared| own.is_none_or(|own| own.compare(declared).is_ne()))
    };
    // A `char`, an array and a tuple have one length, which their types enforce.
    let varies = |min: &str, max: &str| schema.keywords.get(min) != schema.keywords.get(max);
    let limits = [
        ("pattern", schema.has("pattern")),
        ("minimum", differs("minimum", least)),
        ("maximum", differs("maximum", most)),
        ("exclusiveMinimum", schema.has("exclusiveMinimum")),
        ("exclusiveMaximum", schema.has("exclusiveMaximum")),
        ("multipleOf", schema.has("multipleOf")),
        (
            "length",
            varies("minLength", "maxLength") || varies("minItems", "maxItems"),
        ),
        ("uniqueItems", schema.has("uniqueItems")),
    ];
    let own = limits.into_iter().find(|(_, limits)| *limits);
    own.map(|(name, _)| name)
        .or_else(|| schema.subschemas().find_map(ignored_keyword))
}
