//! A serde `Deserializer` for the tree. An error keeps the path at which it happened.

use std::borrow::Cow;
use std::iter::Enumerate;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice::Iter;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::error::{DeserializeError, Reason};
use super::error_counts::{ErrorCounts, count_errors};
use super::number::Number;
use super::path::Segment;
use super::tree::{Json, is_reserved};

type Deserialized<T> = Result<T, DeserializeError>;

/// Reads `value` as a `T`. With `given`, the outermost `Option` is `Some` even for null, which is
/// how `Option<Option<T>>` keeps null apart from omitted.
pub fn from_json<T: DeserializeOwned>(value: &Json<'_>, given: bool) -> Deserialized<T> {
    T::deserialize(JsonDeserializer { value, given })
}

#[derive(Clone, Copy)]
struct JsonDeserializer<'de> {
    value: &'de Json<'de>,
    given: bool,
}

impl<'de> JsonDeserializer<'de> {
    fn new(value: &'de Json<'de>) -> Self {
        Self {
            value,
            given: false,
        }
    }
}

fn visit_integer<'de, V: Visitor<'de>>(integer: i128, visitor: V) -> Deserialized<V::Value> {
    match (u64::try_from(integer), i64::try_from(integer)) {
        (Ok(unsigned), _) => visitor.visit_u64(unsigned),
        (_, Ok(signed)) => visitor.visit_i64(signed),
        _ => visitor
            .visit_i128(integer)
            .map_err(|_: DeserializeError| Reason::Inexact.into()),
    }
}

fn visit_wide<'de, V: Visitor<'de>>(integer: u128, visitor: V) -> Deserialized<V::Value> {
    visitor
        .visit_u128(integer)
        .map_err(|_: DeserializeError| Reason::Inexact.into())
}

macro_rules! integers {
    ($body:ident) => {
        integers!($body: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    };
    ($body:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Deserialized<V::Value> {
            $body(self, visitor)
        }
    )*};
}

fn integer_value<'de, V: Visitor<'de>>(
    deserializer: JsonDeserializer<'de>,
    visitor: V,
) -> Deserialized<V::Value> {
    match deserializer.value {
        Json::Number(Number::Int(integer) | Number::Whole(integer)) => {
            visit_integer(*integer, visitor)
        }
        Json::Number(Number::Wide(integer)) => visit_wide(*integer, visitor),
        Json::Number(_) => Err(Reason::Inexact.into()),
        _ => Err(Reason::WrongType.into()),
    }
}

impl<'de> Deserializer<'de> for JsonDeserializer<'de> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Deserialized<V::Value> {
        match self.value {
            Json::Null => visitor.visit_unit(),
            Json::Bool(value) => visitor.visit_bool(*value),
            Json::Number(Number::Int(integer)) => visit_integer(*integer, visitor),
            Json::Number(Number::Wide(integer)) => visit_wide(*integer, visitor),
            Json::Number(number) if number.would_round() => integer_value(self, visitor),
            Json::Number(Number::Huge(_)) => Err(Reason::Inexact.into()),
            Json::Number(number) => visitor.visit_f64(number.as_f64()),
            Json::String(text) => visitor.visit_borrowed_str(text),
            Json::Array(items) => {
                let mut items = Items(items.iter().enumerate());
                let value = visitor.visit_seq(&mut items)?;
                if items.0.len() == 0 {
                    Ok(value)
                } else {
                    Err(Reason::Other.into())
                }
            }
            Json::Object(members) => visitor.visit_map(Entries {
                rest: members.iter(),
                current: None,
            }),
        }
    }

    integers!(integer_value);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Deserialized<V::Value> {
        if self.value.is_null() && !self.given {
            visitor.visit_none()
        } else {
            visitor.visit_some(Self::new(self.value))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Deserialized<V::Value> {
        if is_reserved(name) {
            // Only serde_json's own deserializers can make a `RawValue`.
            let raw = self
                .value
                .to_value()?
                .deserialize_newtype_struct(name, visitor);
            return raw.map_err(|_| Reason::Other.into());
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Deserialized<V::Value> {
        match self.value {
            Json::String(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Json::Object(members) => match members.as_slice() {
                [(name, value)] => visitor.visit_enum(Variant { name, value }),
                _ => Err(Reason::Other.into()),
            },
            _ => Err(Reason::WrongType.into()),
        }
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

struct Items<'de>(Enumerate<Iter<'de, Json<'de>>>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = DeserializeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Deserialized<Option<S::Value>> {
        let Some((index, item)) = self.0.next() else {
            return Ok(None);
        };
        match seed.deserialize(JsonDeserializer::new(item)) {
            Ok(item) => Ok(Some(item)),
            Err(error) => Err(error.under(Segment::Index(index))),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'de> {
    rest: Iter<'de, (Cow<'de, str>, Json<'de>)>,
    current: Option<&'de (Cow<'de, str>, Json<'de>)>,
}

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Deserialized<Option<S::Value>> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else {
            return Ok(None);
        };
        match seed.deserialize(Key(key)) {
            Ok(key) => Ok(Some(key)),
            Err(error) => Err(error.of_key(key)),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Deserialized<S::Value> {
        let (key, value) = self.current.take().ok_or(Reason::Other)?;
        match seed.deserialize(JsonDeserializer::new(value)) {
            Ok(value) => Ok(value),
            Err(error) => Err(error.under(Segment::key(key))),
        }
    }
}

struct Key<'de>(&'de str);

/// Only the plain spelling is taken: "01" beside "1" would lose one of the two entries.
fn integer_key<'de, V: Visitor<'de>>(key: Key<'de>, visitor: V) -> Deserialized<V::Value> {
    let visited = match Number::parse(key.0) {
        Some(Number::Int(integer)) => visit_integer(integer, visitor).ok(),
        Some(Number::Wide(integer)) => visit_wide(integer, visitor).ok(),
        _ => None,
    };
    visited.ok_or_else(|| Reason::IntegerKey.into())
}

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Deserialized<V::Value> {
        visitor.visit_borrowed_str(self.0)
    }

    integers!(integer_key);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Deserialized<V::Value> {
        visitor.visit_bool(
            self.0
                .parse()
                .map_err(|_| Reason::UnknownVariant(&["true", "false"]))?,
        )
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Deserialized<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Deserialized<V::Value> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}

struct Variant<'de> {
    name: &'de str,
    value: &'de Json<'de>,
}

impl<'de> EnumAccess<'de> for Variant<'de> {
    type Error = DeserializeError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Deserialized<(S::Value, Self)> {
        Ok((seed.deserialize(Key(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'de> {
    type Error = DeserializeError;

    fn unit_variant(self) -> Deserialized<()> {
        self.newtype_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Deserialized<S::Value> {
        seed.deserialize(JsonDeserializer::new(self.value))
            .map_err(|error| error.under(Segment::key(self.name)))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Deserialized<V::Value> {
        JsonDeserializer::new(self.value)
            .deserialize_any(visitor)
            .map_err(|error| error.under(Segment::key(self.name)))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &[&str],
        visitor: V,
    ) -> Deserialized<V::Value> {
        self.tuple_variant(fields.len(), visitor)
    }
}

/// Deserializes a value as one Rust type, and throws the result away.
pub type TryDeserialize = fn(&Json<'_>) -> Result<(), DeserializeError>;

/// Tries a type on a value, and counts the errors. A parser that panics on a value has refused it.
pub(crate) fn attempt(
    try_deserialize: TryDeserialize,
    value: &Json<'_>,
) -> (Deserialized<()>, ErrorCounts) {
    count_errors(|| {
        catch_unwind(AssertUnwindSafe(|| try_deserialize(value)))
            .unwrap_or_else(|_| Err(Reason::Other.into()))
    })
}
