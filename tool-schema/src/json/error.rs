//! Why a Rust type refused a value, kept apart from serde's wording so that none of it is shown.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::path::Segment;

// serde offers other crates' errors only as text. These prefixes choose the wording of a refusal, and
// never decide whether a value is refused.

/// How the sentences start that serde's derived code sends as custom errors. They hold type names.
const FROM_SERDE: &[&str] = &[
    "data did not match",
    "no variant of enum",
    "can only flatten",
    "invalid type",
    "invalid value",
    "invalid length",
    "unknown variant",
    "unknown field",
    "missing field",
    "duplicate field",
    "overflow deserializing",
];

/// How uuid, chrono and `std::net` start to say that a string lacks its form. Any other words may
/// state a further rule, such as that a date must be in the future, and are shown.
const MALFORMED: &[&str] = &[
    "UUID parsing failed",
    "input contains invalid",
    "input is ",
    "premature end",
    "trailing input",
    "invalid IP",
];

/// Why a Rust type refused a value, and where in the value.
#[derive(Debug)]
pub struct DeserializeError(Box<Parts>);

#[derive(Debug)]
struct Parts {
    reason: Reason,
    path: Vec<Segment<'static>>,
    in_key: bool,
}

#[derive(Debug)]
pub(crate) enum Reason {
    /// The message of the type's own `Deserialize`.
    Custom(String),
    /// Carries the enum's variants, in source order.
    UnknownVariant(&'static [&'static str]),
    Missing(&'static str),
    /// An integer that could only be passed on rounded.
    Inexact,
    /// A map's key is not an integer in its one plain spelling, or is out of range.
    IntegerKey,
    Other,
}

impl DeserializeError {
    pub(crate) fn reason(&self) -> &Reason {
        &self.0.reason
    }

    pub(crate) fn path(&self) -> &[Segment<'static>] {
        &self.0.path
    }

    pub(crate) fn under(mut self, segment: Segment<'static>) -> Self {
        self.0.path.insert(0, segment);
        self
    }

    /// A map's key was refused, not the value under it.
    pub(super) fn of_key(mut self, key: &str) -> Self {
        self.0.in_key = true;
        self.under(Segment::key(key))
    }

    /// Whether the parser says no more than that the string lacks its form.
    pub(crate) fn is_only_malformed(&self) -> bool {
        match self.reason() {
            Reason::Custom(words) => MALFORMED.iter().any(|start| words.starts_with(start)),
            _ => true,
        }
    }

    pub(crate) fn refused_key(&self) -> Option<&str> {
        match self.path().last() {
            Some(Segment::Key(key)) if self.0.in_key => Some(key),
            _ => None,
        }
    }
}

impl From<Reason> for DeserializeError {
    fn from(reason: Reason) -> Self {
        Self(Box::new(Parts {
            reason,
            path: Vec::new(),
            in_key: false,
        }))
    }
}

impl fmt::Display for DeserializeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reason() {
            Reason::Custom(text) => f.write_str(text),
            _ => f.write_str("its type does not take this value"),
        }
    }
}

impl std::error::Error for DeserializeError {}

impl de::Error for DeserializeError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        if FROM_SERDE.iter().any(|start| message.starts_with(start)) || message.contains("::") {
            Reason::Other.into()
        } else {
            Reason::Custom(message).into()
        }
    }

    fn invalid_type(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Reason::Other.into()
    }

    fn invalid_value(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Reason::Other.into()
    }

    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        Reason::Other.into()
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Reason::UnknownVariant(variants).into()
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Self {
        Reason::Other.into()
    }

    fn missing_field(field: &'static str) -> Self {
        Reason::Missing(field).into()
    }

    fn duplicate_field(_: &'static str) -> Self {
        Reason::Other.into()
    }
}
