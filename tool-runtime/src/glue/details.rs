//! What `#[derive(ToolError)]` builds on.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::fmt::Display;
use std::time::Duration;

use super::failure::Failure;
use super::reply::Probe;
use crate::error::{ErrorKind, ToolError};
use crate::tool::ErrorSpec;

/// An error type with a derived mapping.
pub trait Mapped {
    /// Adds each way in which it can fail.
    fn list(specs: &mut Vec<ErrorSpec>);
}

/// The mapping of an error type, which is empty unless it was derived.
pub trait ListErrors: Sized {
    /// Each way in which it can fail.
    fn __errors(self) -> Vec<ErrorSpec> {
        Vec::new()
    }
}

impl<E: Mapped> ListErrors for &Probe<E> {
    fn __errors(self) -> Vec<ErrorSpec> {
        let mut specs = Vec::new();
        E::list(&mut specs);
        specs
    }
}

impl<E> ListErrors for Probe<E> {}

/// What one value of a derived error says, taken before the value is moved into the source.
#[derive(Debug)]
pub struct Details(ToolError);

impl Details {
    /// With no `message`, the model gets the fixed sentence.
    pub fn new(spec: ErrorSpec, message: Option<String>, hint: Option<String>) -> Self {
        let mut error = ToolError::new(spec.kind, message.unwrap_or_default());
        error.0.hint = hint;
        error.0.code = spec.code.map(str::to_owned);
        error.0.use_instead = spec.use_instead.map(str::to_owned);
        error.0.retryable = spec.retryable;
        Self(error)
    }

    /// From the `did_you_mean` field.
    #[must_use]
    pub fn did_you_mean(self, values: Vec<String>) -> Self {
        Self(self.0.with_did_you_mean(values))
    }

    /// From the `retry_after` field.
    #[must_use]
    pub fn retry_after(mut self, wait: Option<Duration>) -> Self {
        self.0.0.retry_after = wait;
        self
    }

    /// The error, with the value that it came from as its source.
    pub fn into_error(self, value: Failure) -> ToolError {
        let cause = match value {
            Failure::Shown(found) => found.into(),
            Failure::Hidden(cause) => cause,
        };
        // A `ToolError` in the chain is used as it is, since this variant's message is about another
        // failure.
        if matches!(self.0.kind(), ErrorKind::DatabaseError | ErrorKind::Unknown)
            && let Some(found) = ToolError::find_in(&*cause)
        {
            return found;
        }
        self.0.with_source(cause)
    }
}

/// An error whose own text is the message.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no text for the model to read",
    label = "the message comes from `Display`",
    note = "implement `Display` (`thiserror` derives it), or give each case a `message = \"..\"`"
)]
pub trait Message {
    /// The message.
    fn text(&self) -> String;
}

#[diagnostic::do_not_recommend]
impl<T: Display> Message for T {
    fn text(&self) -> String {
        self.to_string()
    }
}

/// The type of a `did_you_mean` field.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot be `did_you_mean`",
    label = "expected a string, or a list, set or `Option` of things that implement `Display`"
)]
pub trait Suggestions {
    /// The suggestions.
    fn list(&self) -> Vec<String>;
}

macro_rules! suggestions {
    (one: $($one:ty),*; many: $([$($extra:tt)*] $many:ty),*) => {
        $(
            #[diagnostic::do_not_recommend]
            impl Suggestions for $one {
                fn list(&self) -> Vec<String> {
                    vec![self.to_string()]
                }
            }
        )*
        $(
            #[diagnostic::do_not_recommend]
            impl<T: Display, $($extra)*> Suggestions for $many {
                fn list(&self) -> Vec<String> {
                    self.iter().map(T::to_string).collect()
                }
            }
        )*
    };
}

suggestions! {
    one: String, &str, Box<str>, Cow<'_, str>;
    many: [] Option<T>, [] Vec<T>, [] VecDeque<T>, [] BTreeSet<T>, [] &[T], [] Box<[T]>,
        [S] HashSet<T, S>, [const N: usize] [T; N]
}

/// The type of a `retry_after` field.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot be `retry_after`",
    label = "expected `std::time::Duration`, or an `Option` of it"
)]
pub trait Delay {
    /// How long to wait, if that is known.
    fn delay(&self) -> Option<Duration>;
}

#[diagnostic::do_not_recommend]
impl Delay for Duration {
    fn delay(&self) -> Option<Duration> {
        Some(*self)
    }
}

#[diagnostic::do_not_recommend]
impl Delay for Option<Duration> {
    fn delay(&self) -> Option<Duration> {
        *self
    }
}
