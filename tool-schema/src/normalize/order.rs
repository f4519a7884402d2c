//! Puts an enum's values back in source order.
//!
//! schemars moves documented variants behind the others. serde still knows the order, and tells it
//! when it refuses an unknown variant, so we send it one at the enum's place.

use serde_json::Value;

use super::sample::sample;
use crate::json::{Json, Reason, TryDeserialize};
use crate::model::{Schema, SchemaMap, entries};

/// Each shuffled list of values, and its enum's variants.
#[derive(Default)]
pub struct VariantOrders(Vec<(Vec<Value>, &'static [&'static str])>);

impl VariantOrders {
    /// Finds the source order of each shuffled enum in one parameter's schema.
    pub fn learn(
        &mut self,
        schema: &Schema,
        definitions: &SchemaMap,
        try_deserialize: TryDeserialize,
    ) {
        // A flattened field is read only after its required neighbours, whose samples may be refused.
        for with_neighbours in [false, true] {
            Search {
                orders: self,
                definitions,
                try_deserialize,
                with_neighbours,
                followed: Vec::new(),
            }
            .visit(schema, &|value| value);
        }
    }

    fn variants(&self, values: &[Value]) -> Option<&'static [&'static str]> {
        let found = self.0.iter().find(|(shuffled, _)| shuffled == values);
        found.map(|(_, variants)| *variants)
    }

    /// Sorts each shuffled enum in `schema` whose order is known.
    pub fn apply(&self, schema: &mut Schema) {
        if schema.rust.shuffled
            && let Some(Value::Array(values)) = schema.keywords.get_mut("enum")
            && let Some(variants) = self.variants(values)
        {
            values.sort_by_cached_key(|value| variants.iter().position(|variant| value == variant));
        }
        schema.subschemas().for_each(|inner| self.apply(inner));
    }
}

struct Search<'s> {
    orders: &'s mut VariantOrders,
    definitions: &'s SchemaMap,
    try_deserialize: TryDeserialize,
    with_neighbours: bool,
    followed: Vec<String>,
}

/// Builds the smallest value of the parameter that has the given value at the enum's place.
type Place<'p> = &'p dyn Fn(Value) -> Value;

impl Search<'_> {
    fn visit(&mut self, schema: &Schema, place: Place<'_>) {
        let values = schema.list("enum");
        if schema.rust.shuffled
            && self.orders.variants(values).is_none()
            && let Some(Err(error)) =
                Json::constant(&place("\0".into())).map(|value| (self.try_deserialize)(&value))
            && let Reason::UnknownVariant(variants) = error.reason()
            // The refusal may have come from another enum on the way, such as a map's key.
            && values.iter().all(|value| variants.iter().any(|variant| value == variant))
        {
            self.orders.0.push((values.to_vec(), variants));
        }
        if let Some(target) = schema.target(self.definitions)
            && !self
                .followed
                .iter()
                .any(|followed| followed == schema.text("$ref"))
        {
            self.followed.push(schema.text("$ref").to_owned());
            self.visit(target, place);
        }
        for branch in schema.branches() {
            self.visit(branch, place);
        }
        self.members(schema, place);
        self.items(schema, place);
    }

    fn members(&mut self, schema: &Schema, place: Place<'_>) {
        let (definitions, with_neighbours) = (self.definitions, self.with_neighbours);
        let neighbours = || {
            entries(&schema.properties)
                .filter(|(key, _)| schema.requires(key))
                .filter(|(_, schema)| with_neighbours || schema.only_value().is_some())
                .map(|(key, schema)| (key.to_owned(), sample(schema, definitions)))
        };
        let of_map = entries(&schema.pattern_properties)
            .map(|(_, child)| child)
            .chain(schema.additional_properties.as_deref())
            .map(|child| ("1", child));
        for (key, child) in entries(&schema.properties).chain(of_map) {
            if let Some(child) = child.as_object() {
                self.visit(child, &|value| {
                    place(neighbours().chain([(key.to_owned(), value)]).collect())
                });
            }
        }
    }

    fn items(&mut self, schema: &Schema, place: Place<'_>) {
        let (definitions, leading) = (
            self.definitions,
            schema.prefix_items.as_deref().unwrap_or_default(),
        );
        for (index, item) in leading.iter().chain(schema.items.as_deref()).enumerate() {
            let earlier = || leading[..index].iter().map(|it| sample(it, definitions));
            if let Some(item) = item.as_object() {
                self.visit(item, &|value| place(earlier().chain([value]).collect()));
            }
        }
    }
}
