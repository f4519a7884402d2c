//! Tells whether a type is an `Option` by watching it deserialize, which sees through aliases,
//! `Box`, newtypes and generics.

use std::cell::Cell;

use serde::de::{DeserializeOwned, Deserializer, Visitor};

use super::error::{DeserializeError, Reason};

/// How many `Option`s `T` starts with, up to two.
pub fn option_depth<T: DeserializeOwned>() -> u8 {
    let (options, newtypes) = (Cell::new(0), Cell::new(0));
    // The probe never yields a value; only the count matters.
    let _ = T::deserialize(Probe {
        options: &options,
        newtypes: &newtypes,
    });
    options.get()
}

struct Probe<'a> {
    options: &'a Cell<u8>,
    newtypes: &'a Cell<u8>,
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, DeserializeError> {
        Err(Reason::Other.into())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        self.options.set(self.options.get() + 1);
        if self.options.get() < 2 {
            visitor.visit_some(self)
        } else {
            Err(Reason::Other.into())
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        // A newtype can contain itself.
        self.newtypes.set(self.newtypes.get() + 1);
        if self.newtypes.get() < 16 {
            visitor.visit_newtype_struct(self)
        } else {
            Err(Reason::Other.into())
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
