//! Why a Rust type refused a value, kept apart from serde's wording so that none of it is shown.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::Step;

#[derive(Debug)]
pub(crate) struct ReadError(Box<(Reason, Vec<Step<'static>>)>);

#[derive(Debug)]
pub(crate) enum Reason {
    /// The words of the type's own parser.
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

impl ReadError {
    pub(crate) fn reason(&self) -> &Reason {
        &self.0.0
    }

    pub(crate) fn path(&self) -> &[Step<'static>] {
        &self.0.1
    }

    pub(crate) fn under(mut self, step: Step<'static>) -> Self {
        self.0.1.insert(0, step);
        self
    }
}

impl From<Reason> for ReadError {
    fn from(reason: Reason) -> Self {
        Self(Box::new((reason, Vec::new())))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reason() {
            Reason::Custom(text) => f.write_str(text),
            _ => f.write_str("its type does not take this value"),
        }
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        // serde's derived code sends a few of its own sentences this way, with type names in them.
        let from_serde = [
            "data did not match",
            "no variant of enum",
            "can only flatten",
            "invalid type",
            "invalid value",
        ];
        if from_serde.iter().any(|start| message.starts_with(start)) || message.contains("::") {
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
