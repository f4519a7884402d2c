//! One HTTP response, recorded or scripted.

use std::convert::Infallible;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the server answers to one request.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reply {
    status: u16,
    content_type: String,
    /// Cut after each event, so that a recording can be read and compared.
    body: Vec<String>,
    #[serde(skip)]
    chunk_bytes: Option<usize>,
}

impl Reply {
    /// Any response.
    pub fn new(status: u16, content_type: &str, body: &str) -> Self {
        Self {
            status,
            content_type: content_type.to_owned(),
            body: body.split_inclusive("\n\n").map(str::to_owned).collect(),
            chunk_bytes: None,
        }
    }

    /// A JSON response.
    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, "application/json", &body.to_string())
    }

    /// Server-sent events, one for each value, and then `[DONE]`.
    pub fn events(events: impl IntoIterator<Item = Value>) -> Self {
        let events = events.into_iter().map(|event| format!("data: {event}\n\n"));
        let body = events.collect::<String>() + "data: [DONE]\n\n";
        Self::new(200, "text/event-stream", &body)
    }

    /// Sends the body in HTTP chunks of this many bytes, even if that splits a character.
    #[must_use]
    pub fn in_chunks_of(mut self, bytes: usize) -> Self {
        self.chunk_bytes = Some(bytes.max(1));
        self
    }

    pub(crate) fn into_response(self) -> anyhow::Result<Response> {
        let chunks: Vec<Vec<u8>> = match self.chunk_bytes {
            Some(size) => (self.body.concat().as_bytes().chunks(size).map(Vec::from)).collect(),
            None => self.body.into_iter().map(String::into_bytes).collect(),
        };
        let chunks = stream::iter(chunks).then(|chunk| async {
            // Lets the connection flush, so that chunks leave one by one.
            tokio::task::yield_now().await;
            Ok::<_, Infallible>(chunk)
        });
        Ok(Response::builder()
            .status(self.status)
            .header(CONTENT_TYPE, self.content_type)
            .body(Body::from_stream(chunks))?)
    }
}
