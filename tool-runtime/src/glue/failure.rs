//! Makes a `ToolError` of an error of any type, keeping as much of it as its traits allow.

use std::any::type_name;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::marker::PhantomData;

use crate::error::{ToolError, chain};

type Cause = Box<dyn Error + Send + Sync>;

/// The probe of an error. `CONVERT` allows `Into<ToolError>`; `KEEP` allows what needs `'static`,
/// which method lookup would pick without checking.
pub struct ErrorProbe<E, const CONVERT: bool, const KEEP: bool>(PhantomData<fn() -> E>);

/// For an error that a tool returned.
pub fn returned_error<E>(_: &E) -> ErrorProbe<E, true, true> {
    ErrorProbe(PhantomData)
}

/// For a derived error inside its own conversion, which it must not call again.
pub fn cause<E>(_: &E) -> ErrorProbe<E, false, true> {
    ErrorProbe(PhantomData)
}

/// The same, for a type with a lifetime.
pub fn borrowing_cause<E>(_: &E) -> ErrorProbe<E, false, false> {
    ErrorProbe(PhantomData)
}

/// An error whose type is no longer needed.
#[derive(Debug)]
pub enum Failure {
    /// Written for the model.
    Shown(ToolError),
    /// Only for the host.
    Hidden(Cause),
}

impl Failure {
    /// What the model is told.
    pub fn into_error(self) -> ToolError {
        match self {
            Self::Shown(error) => error,
            Self::Hidden(cause) => ToolError::unknown(cause),
        }
    }

    fn text(text: String) -> Self {
        Self::Hidden(text.into())
    }

    /// For an error that cannot cross threads: its words are kept, and its causes'.
    fn local(error: &dyn Error) -> Self {
        if let Some(found) = error.source().and_then(ToolError::find_in) {
            return Self::Shown(found);
        }
        let causes = error.source().into_iter().flat_map(chain);
        Self::text(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
    }
}

/// Autoref specialization, from a type with a mapping down to one with no traits at all.
pub trait Fail<E> {
    /// Erases the error's type.
    fn __failure(&self, error: E) -> Failure;
}

impl<E: Into<ToolError>> Fail<E> for &&&&&&&ErrorProbe<E, true, true> {
    fn __failure(&self, error: E) -> Failure {
        Failure::Shown(error.into())
    }
}

/// For `anyhow::Error`, whose top error cannot be downcast once it is boxed.
impl<E, const CONVERT: bool> Fail<E> for &&&&&&ErrorProbe<E, CONVERT, true>
where
    E: AsRef<dyn Error + Send + Sync> + Into<Cause>,
{
    fn __failure(&self, error: E) -> Failure {
        let found = ToolError::find_in(error.as_ref());
        found.map_or_else(|| Failure::Hidden(error.into()), Failure::Shown)
    }
}

impl<E: Into<Cause>, const CONVERT: bool> Fail<E> for &&&&&ErrorProbe<E, CONVERT, true> {
    fn __failure(&self, error: E) -> Failure {
        Failure::Hidden(error.into())
    }
}

impl<E: AsRef<dyn Error>, const CONVERT: bool> Fail<E> for &&&&ErrorProbe<E, CONVERT, true> {
    fn __failure(&self, error: E) -> Failure {
        let found = ToolError::find_in(error.as_ref());
        found.map_or_else(|| Failure::local(error.as_ref()), Failure::Shown)
    }
}

impl<E: Error, const CONVERT: bool, const KEEP: bool> Fail<E> for &&&ErrorProbe<E, CONVERT, KEEP> {
    fn __failure(&self, error: E) -> Failure {
        Failure::local(&error)
    }
}

impl<E: Display, const CONVERT: bool, const KEEP: bool> Fail<E> for &&ErrorProbe<E, CONVERT, KEEP> {
    fn __failure(&self, error: E) -> Failure {
        Failure::text(error.to_string())
    }
}

impl<E: Debug, const CONVERT: bool, const KEEP: bool> Fail<E> for &ErrorProbe<E, CONVERT, KEEP> {
    fn __failure(&self, error: E) -> Failure {
        Failure::text(format!("{error:?}"))
    }
}

impl<E, const CONVERT: bool, const KEEP: bool> Fail<E> for ErrorProbe<E, CONVERT, KEEP> {
    fn __failure(&self, _: E) -> Failure {
        Failure::text(format!("an error of type {}", type_name::<E>()))
    }
}
