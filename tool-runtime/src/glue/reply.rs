//! Sorts out what a function returns: a `Result` or not, `()` or a value, with a schema or without.

use std::any::type_name;
use std::convert::Infallible;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;

use crate::result::{Output, Structured};
use crate::tool::{Answer, ErrorSpec, Returned, SchemaFn, Spec, schema_of};

/// Stands for a type, for [autoref specialization](super::autoref_specialization) to choose by.
pub struct Probe<T>(PhantomData<fn() -> T>);

impl<T> Probe<T> {
    /// The probe of a type that can be written.
    pub const NEW: Self = Self(PhantomData);
}

impl<T> Clone for Probe<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Probe<T> {}

/// The probe of a value's type.
pub fn probe<T>(_: &T) -> Probe<T> {
    Probe::NEW
}

/// The probe of what a call would return. The call is not made.
pub fn returned<T>(_: impl FnOnce() -> T) -> Probe<T> {
    Probe::NEW
}

/// The probe of what an async call would return. The call is not made.
pub fn awaited<F: Future>(_: impl FnOnce() -> F) -> Probe<F::Output> {
    Probe::NEW
}

/// Reads any return type as a `Result`.
pub trait Split: Sized {
    /// The function's return type.
    type Whole;
    /// What it gives on success.
    type Value;
    /// What it gives on failure.
    type Error;

    /// The value as a `Result`.
    fn __split(self, whole: Self::Whole) -> Result<Self::Value, Self::Error>;

    /// The probes of both sides.
    fn __parts(self) -> (Probe<Self::Value>, Probe<Self::Error>) {
        (Probe::NEW, Probe::NEW)
    }
}

impl<T, E> Split for &Probe<Result<T, E>> {
    type Whole = Result<T, E>;
    type Value = T;
    type Error = E;

    fn __split(self, whole: Result<T, E>) -> Result<T, E> {
        whole
    }
}

impl<T> Split for Probe<T> {
    type Whole = T;
    type Value = T;
    type Error = Infallible;

    fn __split(self, whole: T) -> Result<T, Infallible> {
        Ok(whole)
    }
}

/// The schema of a successful result, if it has one.
pub trait OutputSchema: Sized {
    /// The schema, and a type name that holds the result's.
    fn __output(self) -> (Option<SchemaFn>, &'static str) {
        (None, type_name::<Self>())
    }
}

impl OutputSchema for &&Probe<()> {}

impl<T: JsonSchema> OutputSchema for &&Probe<Structured<T>> {
    fn __output(self) -> (Option<SchemaFn>, &'static str) {
        (Some(schema_of::<T>), type_name::<T>())
    }
}

impl<T: JsonSchema> OutputSchema for &Probe<T> {
    fn __output(self) -> (Option<SchemaFn>, &'static str) {
        (Some(schema_of::<T>), type_name::<T>())
    }
}

impl<T> OutputSchema for Probe<T> {}

impl Spec {
    /// A spec with only what the return type says.
    pub fn returning(output: (Option<SchemaFn>, &'static str), errors: Vec<ErrorSpec>) -> Self {
        Self {
            output: output.0,
            output_type: output.1,
            errors,
            ..Self::default()
        }
    }
}

/// Tells `()` from a value, without asking yet whether the value can be sent.
pub trait ChooseReply {
    /// `Nothing` or `Something`.
    type Reply;

    /// The way to answer.
    fn __reply(self) -> Self::Reply;
}

impl ChooseReply for &Probe<()> {
    type Reply = Nothing;

    fn __reply(self) -> Nothing {
        Nothing
    }
}

impl<T> ChooseReply for Probe<T> {
    type Reply = Something;

    fn __reply(self) -> Something {
        Something
    }
}

/// The way to answer with `()`.
#[derive(Debug)]
pub struct Nothing;

impl Nothing {
    /// The answer.
    pub fn answer(self, (): ()) -> Answer {
        done()
    }
}

/// The answer of a function that returns nothing.
pub fn done() -> Answer {
    Ok(Returned::unit())
}

/// The way to answer with a value.
#[derive(Debug)]
pub struct Something;

impl Something {
    /// The answer.
    pub fn answer<T: Reply>(self, value: T) -> Answer {
        value.into_answer()
    }
}

/// A value that can be sent to the model.
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    label = "the result is sent to the model, so its type needs `Serialize`",
    note = "add `#[derive(serde::Serialize)]` to the type; with `JsonSchema` too, the tool gets an output schema"
)]
pub trait Reply {
    /// The answer.
    fn into_answer(self) -> Answer;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Reply for T {
    fn into_answer(self) -> Answer {
        Returned::serialized(&self)
    }
}

#[diagnostic::do_not_recommend]
impl Reply for Output {
    fn into_answer(self) -> Answer {
        Returned::output(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Reply for Structured<T> {
    fn into_answer(self) -> Answer {
        Returned::structured(&self.value, self.output)
    }
}
