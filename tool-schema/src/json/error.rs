//! Why a Rust type refused a value, kept apart from serde's wording so that none of it is shown.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::error_counts::record;
use super::path::Segment;

// serde offers other crates' errors only as text. These prefixes choose the wording of a refusal, and
// never decide whether a value is refused.

/// How serde starts to say that no variant of an untagged enum fits.
const NO_VARIANT: &str = "data did not match";
/// How serde starts to say that a flattened enum's key is absent.
const NO_FLATTENED_VARIANT: &str = "no variant of enum";
/// How serde starts to say that a type does not take a kind of value.
const WRONG_TYPE: &[&str] = &[
    "invalid type",
    "i128 is not supported",
    "u128 is not supported",
];
/// How the other sentences start that serde's derived code sends as custom errors. They hold type names.
const FROM_SERDE: &[&str] = &[
    "can only flatten",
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
    /// The type does not take this kind of JSON value.
    WrongType,
    /// No variant of an untagged enum fits.
    NoVariant,
    /// The key of a flattened enum is absent.
    MissingVariant,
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
            Reason::Custom(words) => starts_with_any(words, MALFORMED),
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
        record(|counts| {
            counts.all += 1;
            match &reason {
                Reason::WrongType => counts.wrong_type += 1,
                Reason::Missing(_) | Reason::MissingVariant => counts.missing += 1,
                Reason::NoVariant => counts.no_variant += 1,
                Reason::Custom(words) => {
                    counts.parser += 1;
                    counts.malformed += usize::from(starts_with_any(words, MALFORMED));
                }
                _ => {}
            }
        });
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
        let reason = match message.to_string() {
            message if message.starts_with(NO_VARIANT) => Reason::NoVariant,
            message if message.starts_with(NO_FLATTENED_VARIANT) => Reason::MissingVariant,
            message if starts_with_any(&message, WRONG_TYPE) => Reason::WrongType,
            message if starts_with_any(&message, FROM_SERDE) => Reason::Other,
            message => Reason::Custom(message),
        };
        reason.into()
    }

    fn invalid_type(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        Reason::WrongType.into()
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

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}
