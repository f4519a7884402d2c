//! What the agent needs of a model: a request's JSON goes in, and the response's JSON comes out.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use futures_util::Stream;
use serde_json::Value;

use crate::platform::{BoxStream, MaybeSend};

/// Answers requests in the agent's format. Implement it with `async fn send`.
///
/// ```
/// use serde_json::Value;
/// use tool_agent::{Model, ModelError, Response};
///
/// # struct Sdk;
/// # impl Sdk {
/// #     async fn post(&self, _: Value) -> std::io::Result<Value> {
/// #         Ok(serde_json::json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Hello."}]}))
/// #     }
/// # }
/// struct MyModel(Sdk);
///
/// impl Model for MyModel {
///     async fn send(&self, mut request: Value) -> Result<Response, ModelError> {
///         request["model"] = "model-name".into();
///         request["max_tokens"] = 1024.into();
///         match self.0.post(request).await {
///             Ok(response) => Ok(Response::whole(response)),
///             Err(error) => Err(ModelError::new("the model did not answer").with_source(error)),
///         }
///     }
/// }
/// # /// Pay an order's price back to the customer.
/// # #[tool_runtime::tool(destructive, confirm)]
/// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
/// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
/// # let mut chat = agent.chat();
/// # chat.say("Hi.");
/// # assert_eq!(chat.run(&MyModel(Sdk), &()).await?, tool_agent::Step::Answer("Hello.".into()));
/// # Ok(()) }
/// ```
pub trait Model: Sync {
    /// Sends one request. The body has all but the model's name and its settings.
    ///
    /// A cancelled run drops the future, or the response's chunks.
    fn send(
        &self,
        request: Value,
    ) -> impl Future<Output = Result<Response, ModelError>> + MaybeSend;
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
    ///
    /// ```
    /// use serde_json::json;
    /// use tool_agent::Response;
    ///
    /// let events = [
    ///     json!({"choices": [{"index": 0, "delta": {"role": "assistant", "content": "Hel"}}]}),
    ///     json!({"choices": [{"index": 0, "delta": {"content": "lo."}, "finish_reason": "stop"}]}),
    /// ];
    /// let response = Response::chunks(futures_util::stream::iter(events.map(Ok)));
    /// assert!(response.into_whole().is_none());
    /// ```
    pub fn chunks(
        chunks: impl Stream<Item = Result<Value, ModelError>> + MaybeSend + 'static,
    ) -> Self {
        Self(Body::Chunks(Box::pin(chunks)))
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
///
/// ```
/// use std::time::Duration;
///
/// let error = tool_agent::ModelError::new("the model's server is busy")
///     .with_status(429)
///     .with_retry_after(Duration::from_secs(30));
/// assert_eq!(error.status(), Some(429));
/// assert_eq!(error.to_string(), "the model's server is busy");
/// ```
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
