//! Puts an enum's values back in source order.
//!
//! schemars moves documented variants behind the others. serde still knows the order, and tells it
//! when it refuses an unknown variant, so we send it one at the enum's place.

use serde_json::{Value, json};

use super::{Keywords, branches, each_child, list, only_value, properties, text};
use crate::check::hidden;
use crate::declare::spec::Verify;
use crate::json::{Json, Reason};

/// Each shuffled list of values, and its enum's variants.
#[derive(Default)]
pub(crate) struct Orders(Vec<(Vec<Value>, &'static [&'static str])>);

impl Orders {
    pub(crate) fn learn(&mut self, schema: &Keywords, definitions: &Keywords, verify: Verify) {
        Search {
            orders: self,
            definitions,
            verify,
            followed: Vec::new(),
        }
        .visit(schema, &|value| value);
    }

    pub(crate) fn apply(&self, schema: &mut Value) {
        let Some(keywords) = schema.as_object_mut().filter(|_| !self.0.is_empty()) else {
            return;
        };
        if keywords.contains_key(hidden::SHUFFLED)
            && let Some(Value::Array(values)) = keywords.get_mut("enum")
            && let Some((_, variants)) = self.0.iter().find(|(shuffled, _)| shuffled == values)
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
    followed: Vec<String>,
}

impl Search<'_> {
    /// `place` builds the least value of the parameter that holds its argument where `schema` applies.
    fn visit(&mut self, schema: &Keywords, place: &dyn Fn(Value) -> Value) {
        if schema.contains_key(hidden::SHUFFLED)
            && let Some(Err(error)) =
                Json::constant(&place("\0".into())).map(|value| (self.verify)(&value))
            && let Reason::UnknownVariant(variants) = error.reason()
        {
            self.orders
                .0
                .push((list(schema, "enum").to_vec(), variants));
        }
        let name = text(schema, "$ref")
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        if let Some(Value::Object(target)) = self
            .definitions
            .get(&name)
            .filter(|_| !self.followed.contains(&name))
        {
            self.followed.push(name);
            self.visit(target, place);
        }
        for branch in branches(schema) {
            self.visit(branch, place);
        }
        let tags: Keywords = properties(schema)
            .filter_map(|(key, schema)| Some((key.clone(), only_value(schema)?.into())))
            .collect();
        let entries = schema
            .get("additionalProperties")
            .map(|schema| ("0", schema));
        for (key, child) in properties(schema)
            .map(|(key, child)| (key.as_str(), child))
            .chain(entries)
        {
            let Value::Object(child) = child else {
                continue;
            };
            self.visit(child, &|value| {
                place(
                    tags.clone()
                        .into_iter()
                        .chain([(key.to_owned(), value)])
                        .collect(),
                )
            });
        }
        if let Some(Value::Object(item)) =
            list(schema, "prefixItems").first().or(schema.get("items"))
        {
            self.visit(item, &|value| place(json!([value])));
        }
    }
}
