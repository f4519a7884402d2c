//! What the function that verifies a token gives back.

use axum::http::Extensions;

/// Who a good token belongs to.
///
/// The function that you give to [`Bearer::new`](crate::Bearer::new) returns it.
///
/// ```
/// #[derive(Clone)]
/// struct Role(&'static str);
///
/// let identity = tool_mcp::Identity::new("user-17").with_extension(Role("admin"));
/// ```
#[derive(Debug, Clone)]
pub struct Identity(pub(super) Extensions);

/// An identity's subject, among a request's extensions.
#[derive(Clone)]
pub(crate) struct Subject(pub(crate) String);

impl Identity {
    /// The user that `subject` names, which must stay the same when a token is refreshed, as a JWT's
    /// `sub` does. A session answers only the subject that opened it.
    pub fn new(subject: impl Into<String>) -> Self {
        Self(Extensions::new()).with_extension(Subject(subject.into()))
    }

    /// Adds a value for [`Request::extension`](crate::Request::extension), such as the token's claims.
    #[must_use]
    pub fn with_extension<T: Clone + Send + Sync + 'static>(mut self, value: T) -> Self {
        self.0.insert(value);
        self
    }
}

/// Why a token is not accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// It is unknown, expired, or meant for another server. The client gets 401, and signs in again.
    #[error("The access token is not valid for this server. Sign in again.")]
    Invalid,
    /// It is good, but lacks a scope. The client gets 403, and may ask its user for more.
    #[error("The access token lacks a scope that this server needs.")]
    InsufficientScope,
    /// It could not be checked. The client gets 503, and keeps its token.
    #[error("The access token could not be checked. Try again later.")]
    Unavailable,
}
