//! Why a Rust type refused a value, kept apart from serde's wording so that none of it is shown.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::Step;

#[derive(Debug)]
pub(crate) struct ReadError(Box<Parts>);

#[derive(Debug)]
struct Parts {
    reason: Reason,
    path: Vec<Step<'static>>,
    in_key: bool,
}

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
        &self.0.reason
    }

    pub(crate) fn path(&self) -> &[Step<'static>] {
        &self.0.path
    }

    pub(crate) fn under(mut self, step: Step<'static>) -> Self {
        self.0.path.insert(0, step);
        self
    }

    /// A map's key was refused, not the value under it.
    pub(super) fn of_key(mut self, key: &str) -> Self {
        self.0.in_key = true;
        self.under(Step::key(key))
    }

    pub(crate) fn refused_key(&self) -> Option<&str> {
        match self.path().last() {
            Some(Step::Key(key)) if self.0.in_key => Some(key),
            _ => None,
        }
    }
}

impl From<Reason> for ReadError {
    fn from(reason: Reason) -> Self {
        Self(Box::new(Parts {
            reason,
            path: Vec::new(),
            in_key: false,
        }))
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
            "invalid length",
            "unknown variant",
            "unknown field",
            "missing field",
            "duplicate field",
            "overflow deserializing",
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
