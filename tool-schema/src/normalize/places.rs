//! Visits each place in one parameter's schema, with a way to send the Rust type a value there.

use serde_json::{Map, Value};

use super::sample::sample;
use crate::formats::format_example;
use crate::json::{DeserializeError, ErrorCounts, Json, TryDeserialize, attempt};
use crate::model::{Schema, SchemaMap, entries};
use crate::text::join_path;

/// One place in a parameter's value.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    /// As in `parcels[].weight`.
    pub(super) path: &'p str,
    /// How many untagged enums it is inside.
    pub(super) untagged_depth: usize,
    pub(super) definitions: &'p SchemaMap,
    try_deserialize: TryDeserialize,
    /// Builds a small value of the whole parameter that has the given value here.
    wrap: &'p dyn Fn(Value) -> Option<Value>,
}

impl Place<'_> {
    /// Deserializes the parameter with `value` here, and samples wherever else a value is required.
    pub(super) fn send(self, value: Value) -> Option<(Result<(), DeserializeError>, ErrorCounts)> {
        Some(attempt(
            self.try_deserialize,
            &Json::constant(&(self.wrap)(value)?)?,
        ))
    }
}

/// Calls `visit` on each subschema, before those inside it. A recursive type is visited once.
pub(super) fn for_each_place(
    schema: &mut Schema,
    definitions: &mut SchemaMap,
    path: &str,
    try_deserialize: TryDeserialize,
    visit: &mut dyn FnMut(&mut Schema, Place<'_>),
) {
    let unchanged = definitions.clone();
    let place = Place {
        path,
        untagged_depth: 0,
        definitions: &unchanged,
        try_deserialize,
        wrap: &Some,
    };
    Walk {
        definitions,
        followed: Vec::new(),
        visit,
    }
    .schema(schema, place);
}

struct Walk<'w> {
    definitions: &'w mut SchemaMap,
    followed: Vec<String>,
    visit: &'w mut dyn FnMut(&mut Schema, Place<'_>),
}

impl Walk<'_> {
    fn schema(&mut self, schema: &mut Schema, place: Place<'_>) {
        if schema.literal.is_some() || schema.rust.unchecked.is_some() {
            return;
        }
        (self.visit)(schema, place);
        if let Some(name) = schema.text("$ref").strip_prefix("#/$defs/")
            && !self.followed.iter().any(|followed| followed == name)
            && let Some(mut target) = self.definitions.get_mut(name).map(std::mem::take)
        {
            self.followed.push(name.to_owned());
            self.schema(&mut target, place);
            self.definitions.insert(name.to_owned(), target);
        }
        let untagged_depth = place.untagged_depth + usize::from(schema.rust.untagged);
        for branch in schema.any_of.iter_mut().chain(&mut schema.one_of).flatten() {
            self.schema(
                branch,
                Place {
                    untagged_depth,
                    ..place
                },
            );
        }
        self.members(schema, place);
        self.items(schema, place);
    }

    fn members(&mut self, schema: &mut Schema, place: Place<'_>) {
        let required = entries(&schema.properties).filter(|(key, _)| schema.requires(key));
        let neighbours: Option<Vec<_>> = required
            .map(|(key, schema)| Some((key.to_owned(), sample(schema, place.definitions)?)))
            .collect();
        let example = schema.rust.key_format.and_then(format_example);
        let map_key = example.map_or("1", |(_, example)| example);
        let mut member = |key: &str, name: &str, child: &mut Schema| {
            let wrap = |value| {
                // The member goes first, so that it is read even if a neighbour's sample is refused.
                let mut object = Map::from_iter([(key.to_owned(), value)]);
                for (key, sample) in neighbours.as_ref()? {
                    object.entry(key).or_insert_with(|| sample.clone());
                }
                (place.wrap)(object.into())
            };
            let path = &join_path(place.path, name);
            self.schema(
                child,
                Place {
                    path,
                    wrap: &wrap,
                    ..place
                },
            );
        };
        for (key, child) in schema.properties.iter_mut().flat_map(SchemaMap::iter_mut) {
            member(key, key, child);
        }
        let patterned = schema
            .pattern_properties
            .iter_mut()
            .flat_map(SchemaMap::iter_mut);
        for child in patterned
            .map(|(_, child)| child)
            .chain(schema.additional_properties.as_deref_mut())
        {
            member(map_key, "*", child);
        }
    }

    fn items(&mut self, schema: &mut Schema, place: Place<'_>) {
        if schema.prefix_items.is_none() && schema.items.is_none() {
            return;
        }
        let others = sample(schema, place.definitions);
        let children = schema
            .prefix_items
            .iter_mut()
            .flatten()
            .chain(schema.items.as_deref_mut());
        for (index, child) in children.enumerate() {
            let wrap = |value| {
                let mut items = others.as_ref()?.as_array()?.clone();
                items.resize(items.len().max(index + 1), Value::Null);
                items[index] = value;
                (place.wrap)(items.into())
            };
            let path = &format!("{}[]", place.path);
            self.schema(
                child,
                Place {
                    path,
                    wrap: &wrap,
                    ..place
                },
            );
        }
    }
}
