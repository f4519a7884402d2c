//! Writes a Rust value as JSON, and refuses the numbers that JSON cannot hold.
//!
//! serde_json writes NaN and infinity as `null`, and its `Formatter` cannot tell that from a `None`.
//! So the serializer is wrapped. The wrapper keeps no path: on failure, the place is read from the
//! text written so far, which costs a good value nothing and gives the names as serde spelt them.

use std::fmt::Display;

use serde::ser::{self, Error, Serialize, Serializer};

use super::path::{Path, Segment};

const NOT_FINITE: &str = "NaN or infinite, which JSON cannot hold";

/// Why a value has no JSON form.
#[derive(Debug)]
pub enum SerializeError {
    /// It holds NaN or infinity. The text says where, and is fit for a model.
    NotFinite(String),
    /// Any other failure, whose text may reveal internals.
    Other(serde_json::Error),
}

/// The value as compact JSON. It is serialized once, whether or not that works.
pub fn serialize<T: Serialize + ?Sized>(value: &T) -> Result<String, SerializeError> {
    let mut written = Vec::with_capacity(128);
    let result = value.serialize(Finite(&mut serde_json::Serializer::new(&mut written)));
    finish(written, result)
}

fn finish(written: Vec<u8>, result: serde_json::Result<()>) -> Result<String, SerializeError> {
    let text =
        String::from_utf8(written).map_err(|why| SerializeError::Other(Error::custom(why)))?;
    match result {
        Ok(()) => Ok(text),
        // A `Serialize` impl may have added words of its own on the way out.
        Err(error) if error.to_string().contains(NOT_FINITE) => {
            Err(SerializeError::NotFinite(match &path_at_end(&text)[..] {
                [] => format!("it is {NOT_FINITE}"),
                path => format!("{} is {NOT_FINITE}", Path(path)),
            }))
        }
        Err(error) => Err(SerializeError::Other(error)),
    }
}

/// The place of the value that would come next in unfinished JSON.
fn path_at_end(mut json: &str) -> Vec<Segment<'static>> {
    let mut path = Vec::new();
    while let Some(start) = json.find(['"', '{', '[', ']', '}', ',']) {
        json = &json[start..];
        let mut length = 1;
        match (json.as_bytes()[0], path.last_mut()) {
            (b'"', last) => {
                let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
                let Some(Ok(text)) = strings.next() else {
                    break;
                };
                length = strings.byte_offset();
                if let Some(last) = last.filter(|_| json[length..].starts_with(':')) {
                    *last = Segment::Key(text.into());
                }
            }
            (b'{', _) => path.push(Segment::key("")),
            (b'[', _) => path.push(Segment::Index(0)),
            (b',', Some(Segment::Index(index))) => *index += 1,
            (b',', _) => {}
            _ => drop(path.pop()),
        }
        json = &json[length..];
    }
    path
}

/// Wraps a serializer, each of its compound states, and each value that is passed to them.
struct Finite<T>(T);

impl<T: Serialize + ?Sized> Serialize for Finite<&T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Finite(serializer))
    }
}

macro_rules! forward {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        #[inline]
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        }
    )*};
}

macro_rules! check_float {
    ($($method:ident($type:ty);)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<S::Ok, S::Error> {
            if value.is_finite() { self.0.$method(value) } else { Err(Error::custom(NOT_FINITE)) }
        }
    )*};
}

macro_rules! wrap_value {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        #[inline]
        fn $method<T: Serialize + ?Sized>(self, $($name: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            self.0.$method($($name,)* &Finite(value))
        }
    )*};
}

macro_rules! wrap_state {
    ($($method:ident($($name:ident: $type:ty),*) -> $state:ident;)*) => {$(
        type $state = Finite<S::$state>;

        #[inline]
        fn $method(self, $($name: $type),*) -> Result<Self::$state, S::Error> {
            self.0.$method($($name),*).map(Finite)
        }
    )*};
}

impl<S: Serializer> Serializer for Finite<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    forward! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_i128(value: i128);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u64(value: u64);
        serialize_u128(value: u128);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_none();
        serialize_unit();
        serialize_unit_struct(name: &'static str);
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str);
    }

    check_float! {
        serialize_f32(f32);
        serialize_f64(f64);
    }

    wrap_value! {
        serialize_some();
        serialize_newtype_struct(name: &'static str);
        serialize_newtype_variant(name: &'static str, index: u32, variant: &'static str);
    }

    wrap_state! {
        serialize_seq(length: Option<usize>) -> SerializeSeq;
        serialize_tuple(length: usize) -> SerializeTuple;
        serialize_tuple_struct(name: &'static str, length: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: &'static str, index: u32, variant: &'static str, length: usize) -> SerializeTupleVariant;
        serialize_map(length: Option<usize>) -> SerializeMap;
        serialize_struct(name: &'static str, length: usize) -> SerializeStruct;
        serialize_struct_variant(name: &'static str, index: u32, variant: &'static str, length: usize) -> SerializeStructVariant;
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.collect_str(value)
    }
}

macro_rules! compound {
    ($($state:ident::$method:ident($($key:ident)?);)*) => {$(
        impl<S: ser::$state> ser::$state for Finite<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), S::Error> {
                self.0.$method($($key,)? &Finite(value))
            }

            #[inline]
            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

compound! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key);
    SerializeStructVariant::serialize_field(key);
}

impl<S: ser::SerializeMap> ser::SerializeMap for Finite<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    // serde_json already refuses a key that is not finite.
    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
        self.0.serialize_key(key)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), S::Error> {
        self.0.serialize_value(&Finite(value))
    }

    #[inline]
    fn end(self) -> Result<S::Ok, S::Error> {
        self.0.end()
    }
}
