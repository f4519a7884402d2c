use std::path::PathBuf;

/// Why a measurement could not be made. A model's wrong answer is a score, and not one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cases cannot be read, or do not fit the tools.
    #[error("the cases cannot be used: {0}")]
    Cases(String),
    /// The tools cannot be declared, or their runner broke.
    #[error("the tools cannot be used: {0}")]
    Tools(String),
    /// The endpoint cannot be reached, refused the request, or speaks another format.
    #[error("the endpoint failed: {0}")]
    Endpoint(String),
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
    #[error("the descriptions cannot be improved: {0}")]
    Improve(String),
}
