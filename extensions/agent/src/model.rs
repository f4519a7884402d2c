//! What the agent needs of a model: a request's JSON goes in, and the response's JSON comes out.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use futures_util::stream::{BoxStream, Stream, StreamExt};
use serde_json::Value;

/// Answers requests in the agent's format. Implement it with `async fn send`.
pub trait Model: Sync {
    /// Sends one request. The body has all but the model's name and its settings.
    ///
    /// A cancelled run drops the future, or the response's chunks.
    fn send(&self, request: Value) -> impl Future<Output = Result<Response, ModelError>> + Send;
}

/// A model's response, whole or still arriving.
pub struct Response(pub(crate) Body);

pub(crate) enum Body {
    Whole(Value),
    Chunks(BoxStream<'static, Result<Value, ModelError>>),
}

impl Response {
    /// A response that was not streamed.
    pub fn whole(response: Value) -> Self {
        Self(Body::Whole(response))
    }

    /// A streamed response. Each item is the JSON of one event, and an error ends it.
    pub fn chunks(chunks: impl Stream<Item = Result<Value, ModelError>> + Send + 'static) -> Self {
        Self(Body::Chunks(chunks.boxed()))
    }

    /// The JSON of a response that was not streamed. `None` for one that is.
    pub fn into_whole(self) -> Option<Value> {
        match self.0 {
            Body::Whole(response) => Some(response),
            Body::Chunks(_) => None,
        }
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response").finish_non_exhaustive()
    }
}

/// Why a model gave no response, or only a part of one.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    message: String,
    status: Option<u16>,
    retry_after: Option<Duration>,
    source: Option<Box<dyn Error + Send + Sync>>,
}

impl ModelError {
    /// A failure with this message, which must hold no key.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            status: None,
            retry_after: None,
            source: None,
        }
    }

    /// Sets the HTTP status that the server answered with.
    #[must_use]
    pub fn with_status(mut self, status: u16) -> Self {
        self.status = Some(status);
        self
    }

    /// Sets how long the server asked its client to wait.
    #[must_use]
    pub fn with_retry_after(mut self, wait: Duration) -> Self {
        self.retry_after = Some(wait);
        self
    }

    /// Sets the underlying cause.
    #[must_use]
    pub fn with_source(mut self, source: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        self.source = Some(source.into());
        self
    }

    /// The HTTP status, if the server answered with one that means failure.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// How long the server asked its client to wait.
    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after
    }
}
