//! The function in `confirm = path`. A macro cannot see whether it is async, so its type decides.

use std::future::{Ready, ready};

use super::reply::Probe;
use crate::result::Body;
use crate::tool::{Answer, Returned};

/// Tells a future from a value.
pub trait ChooseTiming<const SYNC: bool> {
    /// The way to get the function's result.
    fn __timing(&self) -> Timing<SYNC> {
        Timing
    }
}

impl<F: Future> ChooseTiming<false> for Probe<F> {}

impl<T> ChooseTiming<true> for &Probe<T> {}

/// Whether a function does its work in the call itself.
pub struct Timing<const SYNC: bool>;

impl Timing<false> {
    /// Converts the result once it is there.
    pub async fn then<F: Future>(self, result: F, convert: fn(F::Output) -> Answer) -> Answer {
        convert(result.await)
    }
}

impl Timing<true> {
    /// Converts the result at once, so that its error need not be `Send`.
    pub fn then<T>(self, result: T, convert: fn(T) -> Answer) -> Ready<Answer> {
        ready(convert(result))
    }
}

/// What a person can be shown.
#[diagnostic::on_unimplemented(
    message = "a `confirm` function cannot return `{Self}`",
    label = "expected a `String`, or a `Result` of one"
)]
pub trait PromptText {
    /// The answer.
    fn answer(self) -> Answer;
}

#[diagnostic::do_not_recommend]
impl<T: Into<String>> PromptText for T {
    fn answer(self) -> Answer {
        Ok(Returned(Some(Body::Text(self.into()))))
    }
}
