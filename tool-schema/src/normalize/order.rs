//! Puts an enum's values back in source order.
//!
//! schemars moves documented variants behind the others. serde still knows the order, and tells it
//! when it refuses an unknown variant, so we send it one at the enum's place.

use serde_json::Value;

use super::places::Place;
use crate::json::Reason;
use crate::model::Schema;

/// Each shuffled list of values, and its enum's variants.
#[derive(Default)]
pub struct VariantOrders(Vec<(Vec<Value>, &'static [&'static str])>);

impl VariantOrders {
    /// Finds the source order of the enum at `place`, if it is shuffled.
    pub(super) fn learn(&mut self, schema: &Schema, place: Place<'_>) {
        let values = schema.list("enum");
        if schema.rust.shuffled
            && self.variants(values).is_none()
            && let Some((Err(error), _)) = place.send("\0".into())
            && let Reason::UnknownVariant(variants) = error.reason()
            // The refusal may have come from another enum on the way, such as a map's key.
            && values.iter().all(|value| variants.iter().any(|variant| value == variant))
        {
            self.0.push((values.to_vec(), variants));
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
