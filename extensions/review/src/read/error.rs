use std::fmt::Display;

/// Why declarations could not be read. Its message names the place and the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

impl ReadError {
    pub(super) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub(super) fn at(self, place: impl Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}
