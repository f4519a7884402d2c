//! Puts an enum's values back in source order.
//!
//! schemars moves documented variants behind the others. serde still knows the order, and tells it
//! when it refuses an unknown variant, so we send it one at the enum's place.

use serde_json::Value;

use super::sample::sample;
use super::{Keywords, branches, each_child, is_required, list, only_value, properties, target};
use crate::check::hidden;
use crate::declare::spec::Verify;
use crate::json::{Json, Reason};

/// Each shuffled list of values, and its enum's variants.
#[derive(Default)]
pub(crate) struct Orders(Vec<(Vec<Value>, &'static [&'static str])>);

impl Orders {
    pub(crate) fn learn(&mut self, schema: &Keywords, definitions: &Keywords, verify: Verify) {
        // A flattened field is read only after its required neighbours, whose samples may be refused.
        for with_neighbours in [false, true] {
            Search {
                orders: self,
                definitions,
                verify,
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

    pub(crate) fn apply(&self, schema: &mut Value) {
        let Some(keywords) = schema.as_object_mut().filter(|_| !self.0.is_empty()) else {
            return;
        };
        if keywords.contains_key(hidden::SHUFFLED)
            && let Some(Value::Array(values)) = keywords.get_mut("enum")
            && let Some(variants) = self.variants(values)
        {
            values.sort_by_cached_key(|value| variants.iter().position(|variant| value == variant));
        }
        each_child(keywords, &mut |child| self.apply(child));
    }
}

struct Search<'s> {
    orders: &'s mut Orders,
    definitions: &'s Keywords,
    verify: Verify,
    with_neighbours: bool,
    followed: Vec<Value>,
}

/// Builds the least value of the parameter that holds its argument at some place.
type Place<'p> = &'p dyn Fn(Value) -> Value;

impl Search<'_> {
    fn visit(&mut self, schema: &Keywords, place: Place<'_>) {
        let values = list(schema, "enum");
        if schema.contains_key(hidden::SHUFFLED)
            && self.orders.variants(values).is_none()
            && let Some(Err(error)) =
                Json::constant(&place("\0".into())).map(|value| (self.verify)(&value))
            && let Reason::UnknownVariant(variants) = error.reason()
            // The refusal may have come from another enum on the way, such as a map's key.
            && values.iter().all(|value| variants.iter().any(|variant| value == variant))
        {
            self.orders.0.push((values.to_vec(), variants));
        }
        if let Some(target) = target(schema, self.definitions)
            && !self.followed.contains(&schema["$ref"])
        {
            self.followed.push(schema["$ref"].clone());
            self.visit(target, place);
        }
        for branch in branches(schema) {
            self.visit(branch, place);
        }
        self.members(schema, place);
        self.items(schema, place);
    }

    fn members(&mut self, schema: &Keywords, place: Place<'_>) {
        let (definitions, with_neighbours) = (self.definitions, self.with_neighbours);
        let neighbours = || {
            properties(schema)
                .filter(|(key, _)| is_required(schema, key))
                .filter(|(_, schema)| with_neighbours || only_value(schema).is_some())
                .map(|(key, schema)| (key.clone(), sample(schema, definitions)))
        };
        let patterned = schema.get("patternProperties").and_then(Value::as_object);
        let entries = (patterned.into_iter().flat_map(Keywords::values))
            .chain(schema.get("additionalProperties"))
            .map(|child| ("1", child));
        let named = properties(schema).map(|(key, child)| (key.as_str(), child));
        for (key, child) in named.chain(entries) {
            if let Value::Object(child) = child {
                self.visit(child, &|value| {
                    place(neighbours().chain([(key.to_owned(), value)]).collect())
                });
            }
        }
    }

    fn items(&mut self, schema: &Keywords, place: Place<'_>) {
        let (definitions, leading) = (self.definitions, list(schema, "prefixItems"));
        for (index, item) in leading.iter().chain(schema.get("items")).enumerate() {
            let earlier = || leading[..index].iter().map(|it| sample(it, definitions));
            if let Value::Object(item) = item {
                self.visit(item, &|value| place(earlier().chain([value]).collect()));
            }
        }
    }
}
