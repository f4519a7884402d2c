use std::fmt;

/// Why a request to a server has no result. It holds no header and no secret.
///
/// Its `Display` is the [`message`](Self::message), and then the server's [last lines](Self::last_lines).
///
/// ```
/// use tool_mcp::{Client, ClientErrorKind};
///
/// # #[tokio::main] async fn main() {
/// let error = Client::connect("not a URL").await.unwrap_err();
/// assert_eq!(error.kind(), ClientErrorKind::InvalidSetting);
/// # }
/// ```
#[derive(Clone)]
pub struct ClientError {
    kind: ClientErrorKind,
    message: String,
    last_lines: String,
    pub(super) code: Option<i64>,
}

/// How a request to a server failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientErrorKind {
    /// The URL or a header is not valid, or the program cannot be run. Nothing was sent.
    InvalidSetting,
    /// The server is down, or too busy. It did nothing.
    Unavailable,
    /// The server answered 401 or 403. It did nothing.
    Unauthorized,
    /// The server answered with a JSON-RPC error, whose text is the message.
    Refused,
    /// No answer came in time.
    Timeout,
    /// The server stopped, or the connection broke, after the request was sent.
    Disconnected,
    /// The server broke the protocol, or passed a limit.
    Protocol,
}

impl ClientError {
    pub(crate) fn new(kind: ClientErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            last_lines: String::new(),
            code: None,
        }
    }

    pub(super) fn protocol(message: impl Into<String>) -> Self {
        Self::new(ClientErrorKind::Protocol, message)
    }

    pub(super) fn too_large(limit: usize) -> Self {
        Self::protocol(format!(
            "the server sent more than the limit of {limit} bytes"
        ))
    }

    pub(super) fn with_kind(mut self, kind: ClientErrorKind) -> Self {
        self.kind = kind;
        self
    }

    pub(super) fn with_last_lines(mut self, lines: String) -> Self {
        self.last_lines = lines;
        self
    }

    /// Says what was refused, since a refusal's message is only the server's own words.
    pub(super) fn refused(mut self, what: &str) -> Self {
        if self.kind == ClientErrorKind::Refused {
            let words = tool_schema::text::escape_truncated(&self.message, 500);
            self.message = format!("the server refused {what}: {words}");
        }
        self
    }

    /// How it failed.
    pub fn kind(&self) -> ClientErrorKind {
        self.kind
    }

    /// What happened.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// As [`Client::last_lines`](crate::Client::last_lines), at the time of the failure.
    pub fn last_lines(&self) -> &str {
        &self.last_lines
    }
}

impl fmt::Display for ClientError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = tool_schema::text::escape_hidden(&self.message);
        write!(f, "{message}{}", self.last_lines)
    }
}

// `unwrap` and `?` in `main` print this form, so it should read as well as the other.
impl fmt::Debug for ClientError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ClientError({:?}: {self})", self.kind)
    }
}

impl std::error::Error for ClientError {}
