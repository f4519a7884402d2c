use std::fmt::Display;
use std::path::PathBuf;

pub(crate) type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a measurement could not be made. A model's wrong answer is a score, and not one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cases cannot be read, or do not fit the tools.
    #[error("the cases cannot be used: {reason}")]
    #[non_exhaustive]
    Cases {
        /// What is wrong.
        reason: String,
    },
    /// The tools cannot be declared, or their runner broke.
    #[error("the tools cannot be used: {reason}")]
    #[non_exhaustive]
    Tools {
        /// What is wrong.
        reason: String,
    },
    /// The endpoint cannot be reached, refused the request, or speaks another format.
    #[error("the endpoint failed: {reason}")]
    #[non_exhaustive]
    Endpoint {
        /// What is wrong.
        reason: String,
    },
    /// The file of traces cannot be read or written.
    #[error("the traces in {} cannot be used: {reason}", path.display())]
    #[non_exhaustive]
    Traces {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// No better descriptions could be had or measured.
    #[error("the descriptions cannot be improved: {reason}")]
    #[non_exhaustive]
    Improve {
        /// What is wrong.
        reason: String,
    },
}

impl Error {
    pub(crate) fn cases(reason: impl Display) -> Self {
        Self::Cases {
            reason: reason.to_string(),
        }
    }

    pub(crate) fn tools(reason: impl Display) -> Self {
        Self::Tools {
            reason: reason.to_string(),
        }
    }

    pub(crate) fn endpoint(reason: impl Display) -> Self {
        Self::Endpoint {
            reason: reason.to_string(),
        }
    }

    pub(crate) fn improve(reason: impl Display) -> Self {
        Self::Improve {
            reason: reason.to_string(),
        }
    }
}
