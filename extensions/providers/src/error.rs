use crate::Format;

/// Why tools could not be declared, or a response could not be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    /// The text names no [`Format`].
    #[error("{0:?} is not a format; use one of {all}", all = Format::names())]
    UnknownFormat(String),
    /// A declaration cannot be sent in any form.
    #[error("the tool {tool:?} cannot be declared: {reason}")]
    #[non_exhaustive]
    Declaration {
        /// The tool's registered name.
        tool: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The API takes fewer tools in one request.
    #[error(
        "{format} takes at most {limit} tools in a request, not {count}; send a narrower view of the registry"
    )]
    #[non_exhaustive]
    TooManyTools {
        /// The format asked for.
        format: Format,
        /// How many tools were given.
        count: usize,
        /// How many it takes.
        limit: usize,
    },
    /// Tools were deferred on an API that cannot search for them.
    #[error(
        "{0} has no deferred loading; use an anthropic or openai-responses format, or search for tools in the application"
    )]
    NoDeferredLoading(Format),
    /// The API reported a failure, in these words.
    #[error("the API answered with an error: {0}")]
    Vendor(String),
    /// The response or chunk does not have this format's shape.
    #[error("the response is malformed, or of another format: {0}")]
    Malformed(String),
    /// The response stopped early, for this reason, so none of its calls may run.
    #[error(
        "the response was cut off ({0}), so none of its calls may run; ask again, with more output tokens if they ran out"
    )]
    CutOff(String),
    /// The outcomes are not one for each call, in order.
    #[error("the outcomes do not answer the response's calls: {0}")]
    Outcomes(String),
}
