use serde::{Deserialize, Serialize};

/// The category of a [`ToolError`](struct@crate::ToolError), which decides what the model is advised to do next.
///
/// A tool returns one of the first nine. Return one of the first six only if the tool has changed nothing, since
/// they allow a write to be run again. The runtime and its extensions raise the rest.
///
/// ```
/// # use tool_runtime::{ErrorKind, ToolError};
/// let error = ToolError::new(ErrorKind::RateLimited, "Too many searches.");
/// assert_eq!(error.kind().as_str(), "rate_limited");
/// assert!(error.is_retryable());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The arguments are wrong. Nothing happened.
    InvalidArguments,
    /// Something that the arguments name does not exist. Nothing happened.
    NotFound,
    /// The present state does not allow this. Nothing happened.
    Conflict,
    /// The user may not do this. Nothing happened.
    Forbidden,
    /// Too many calls. Nothing happened, and a later call may work.
    RateLimited,
    /// A service is down. Nothing happened, and a later call may work.
    Unavailable,
    /// No answer came in time. A write may have taken effect.
    Timeout,
    /// The database failed. A write may have taken effect.
    DatabaseError,
    /// Anything else, a panic included. A write may have taken effect.
    Unknown,
    /// The registry, or this view of it, has no tool of that name.
    UnknownTool,
    /// The call waits for a person's approval.
    ConfirmationRequired,
    /// The same call is still running.
    InProgress,
    /// The application cancelled the call, or [`call_all`](crate::Registry::call_all) skipped it because an earlier
    /// write has no known result yet.
    Cancelled,
    /// The conversation has reached its limit on calls.
    LimitReached,
}

impl ErrorKind {
    /// The kind's code, such as `not_found`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidArguments => "invalid_arguments",
            Self::NotFound => "not_found",
            Self::Conflict => "conflict",
            Self::Forbidden => "forbidden",
            Self::RateLimited => "rate_limited",
            Self::Unavailable => "unavailable",
            Self::Timeout => "timeout",
            Self::DatabaseError => "database_error",
            Self::Unknown => "unknown",
            Self::UnknownTool => "unknown_tool",
            Self::ConfirmationRequired => "confirmation_required",
            Self::InProgress => "in_progress",
            Self::Cancelled => "cancelled",
            Self::LimitReached => "limit_reached",
        }
    }

    /// Whether a tool that ends this way may have done some of its work.
    pub(crate) fn may_have_taken_effect(self) -> bool {
        matches!(
            self,
            Self::Timeout | Self::DatabaseError | Self::Unknown | Self::Cancelled
        )
    }

    pub(crate) fn means_nothing_happened(self) -> bool {
        matches!(
            self,
            Self::InvalidArguments
                | Self::NotFound
                | Self::Conflict
                | Self::Forbidden
                | Self::RateLimited
                | Self::Unavailable
        )
    }

    pub(crate) fn is_retryable(self, safe_to_repeat: bool) -> bool {
        match self {
            Self::RateLimited | Self::Unavailable | Self::InProgress => true,
            Self::Timeout | Self::DatabaseError | Self::Unknown => safe_to_repeat,
            _ => false,
        }
    }
}

impl std::fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.as_str())
    }
}
