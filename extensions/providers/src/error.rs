use std::str::FromStr;

use crate::format::Format;

/// Why tools could not be declared, or a response could not be used.
///
/// ```
/// # use serde_json::json;
/// # use tool_providers::{Format, Wire, WireError};
/// let wire = Wire::new(Format::Anthropic, &[])?;
/// let body = json!({"error": {"type": "rate_limit_error", "message": "Slow down."}});
/// match wire.calls(&body) {
///     Err(WireError::Vendor { code, .. }) => assert_eq!(code.as_deref(), Some("rate_limit_error")),
///     other => panic!("{other:?}"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    /// The text names no [`Format`].
    #[error("{name:?} is not a format; use one of {all}", all = format_names())]
    #[non_exhaustive]
    UnknownFormat {
        /// The text.
        name: String,
    },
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
        "{format} has no deferred loading; use an anthropic or openai-responses format, or search for tools in the application"
    )]
    #[non_exhaustive]
    NoDeferredLoading {
        /// The format asked for.
        format: Format,
    },
    /// The API has no request that does what was asked.
    #[error("the request cannot be made in {format}: {reason}")]
    #[non_exhaustive]
    Request {
        /// The wire's format.
        format: Format,
        /// What it cannot do.
        reason: String,
    },
    /// The API reported a failure: the response or chunk is an error body, the prompt was blocked, or
    /// Gemini ended for a reason such as `MALFORMED_FUNCTION_CALL`.
    #[error("the API answered with an error: {message}{}", in_brackets(code.as_deref(), *number))]
    #[non_exhaustive]
    Vendor {
        /// The API's name for it, such as `rate_limit_error` or `SAFETY`.
        code: Option<String>,
        /// The API's number for it, such as 429, if the body has one.
        number: Option<i64>,
        /// What went wrong, in the API's words if it gave any.
        message: String,
    },
    /// The response or chunk does not have this format's shape, a call's name and arguments came as
    /// two calls, or two different MCP requests have one id.
    #[error("the response is malformed, or of another format: {reason}")]
    #[non_exhaustive]
    Malformed {
        /// What is wrong with it.
        reason: String,
    },
    /// The response stopped early, so none of its calls may run.
    ///
    /// The server gave up, whatever text it sent; or the response ran out of tokens or was filtered,
    /// and is not just text; or a call is unfinished; or a stream ended early.
    #[error(
        "the response was cut off ({reason}), so none of its calls may run; ask again, with more output tokens if they ran out"
    )]
    #[non_exhaustive]
    CutOff {
        /// The API's word for why, such as `max_tokens`, or that the stream ended.
        reason: String,
    },
    /// The outcomes are not one for each call, in order.
    #[error("the outcomes do not answer the response's calls: {reason}")]
    #[non_exhaustive]
    Outcomes {
        /// How they differ.
        reason: String,
    },
}

impl WireError {
    /// Truncates the code and the message, since a server may send any amount.
    pub(crate) fn vendor(code: Option<&str>, number: Option<i64>, message: &str) -> Self {
        Self::Vendor {
            code: code.map(|code| format!("{code:.100}")),
            number,
            message: format!("{message:.2000}"),
        }
    }

    pub(crate) fn malformed(reason: impl Into<String>) -> Self {
        Self::Malformed {
            reason: reason.into(),
        }
    }
}

// This is here so that `format` need not import the error that imports it.
impl FromStr for Format {
    type Err = WireError;

    fn from_str(name: &str) -> Result<Self, WireError> {
        let found = Self::ALL.iter().find(|format| format.name() == name);
        found.copied().ok_or_else(|| WireError::UnknownFormat {
            name: name.to_owned(),
        })
    }
}

fn format_names() -> String {
    let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
    names.join(", ")
}

fn in_brackets(code: Option<&str>, number: Option<i64>) -> String {
    match (code, number) {
        (Some(code), Some(number)) => format!(" ({code}, {number})"),
        (Some(code), None) => format!(" ({code})"),
        (None, Some(number)) => format!(" ({number})"),
        (None, None) => String::new(),
    }
}
