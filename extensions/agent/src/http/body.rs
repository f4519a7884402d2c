//! Reads a response, within its limits: one JSON value, server-sent events, or a value on each line.

use std::error::Error;
use std::future::ready;
use std::time::Duration;

use futures_util::stream::{self, Stream, StreamExt, TryStreamExt};
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use sse_stream::SseStream;

use super::secrets::Secrets;
use crate::model::{ModelError, Response};

const MAX_FAILURE_BYTES: usize = 16 << 10;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) idle: Duration,
    pub(super) bytes: usize,
}

pub(super) struct Reader {
    pub(super) limits: Limits,
    pub(super) secrets: Secrets,
}

impl Reader {
    /// A server may ignore the wish for a stream, so the response's type says what came.
    pub(super) async fn read(
        self,
        response: reqwest::Response,
        is_lines: bool,
    ) -> Result<Response, ModelError> {
        let kind = response.headers().get(CONTENT_TYPE);
        let kind = kind.and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let is_events = kind.to_ascii_lowercase().starts_with("text/event-stream");
        let pieces = pieces(response, self.limits);
        if !is_events && !is_lines {
            return self.parse(&pieces.try_concat().await?).map(Response::whole);
        }
        // Some servers do not end their last line or event.
        let pieces = pieces.chain(stream::iter([Ok(b"\n\n".to_vec())]));
        let texts = match is_events {
            true => events(pieces).left_stream(),
            false => lines(pieces).right_stream(),
        };
        let texts = texts.try_filter(|text| ready(!text.trim_ascii().is_empty()));
        Ok(Response::chunks(texts.map(move |text| self.parse(&text?))))
    }

    /// An error that says `what`, and quotes as much of the response as arrives.
    pub(super) async fn failure(&self, what: &str, response: reqwest::Response) -> ModelError {
        let mut pieces = std::pin::pin!(pieces(response, self.limits));
        let mut body = Vec::new();
        while body.len() < MAX_FAILURE_BYTES
            && let Some(Ok(piece)) = pieces.next().await
        {
            body.extend(piece);
        }
        self.quoting(what, &body)
    }

    fn parse(&self, text: &[u8]) -> Result<Value, ModelError> {
        let what = "the model's reply is not JSON, so the URL is wrong or the reply broke off";
        let mut json = serde_json::from_slice(text).map_err(|_| self.quoting(what, text))?;
        self.secrets.hide_in_error(&mut json);
        Ok(json)
    }

    fn quoting(&self, what: &str, body: &[u8]) -> ModelError {
        ModelError::new(match self.secrets.quote(body) {
            quote if quote.is_empty() => what.to_owned(),
            quote => format!("{what}: {quote}"),
        })
    }
}

pub(super) fn timed_out() -> ModelError {
    ModelError::new("the model's reply timed out; try again, or raise Http::timeout")
}

trait Pieces: Stream<Item = Result<Vec<u8>, ModelError>> + Send + 'static {}
impl<S: Stream<Item = Result<Vec<u8>, ModelError>> + Send + 'static> Pieces for S {}

fn pieces(response: reqwest::Response, Limits { idle, bytes }: Limits) -> impl Pieces {
    stream::try_unfold((response, bytes), move |(mut response, left)| async move {
        let piece = match tokio::time::timeout(idle, response.chunk()).await {
            Ok(Ok(Some(piece))) => piece,
            Ok(Ok(None)) => return Ok(None),
            Ok(Err(error)) if error.is_timeout() => return Err(timed_out()),
            Ok(Err(error)) => {
                let broken = ModelError::new("the model's reply broke off; try again");
                return Err(broken.with_source(error.without_url()));
            }
            Err(_) => {
                return Err(ModelError::new(format!(
                    "the model's reply stalled for {idle:?}; try again, or raise Http::idle_timeout"
                )));
            }
        };
        let left = left.checked_sub(piece.len()).ok_or_else(|| {
            ModelError::new(format!(
                "the model's reply is over {bytes} bytes; raise Http::max_response_bytes"
            ))
        })?;
        Ok(Some((piece.into(), (response, left))))
    })
}

/// The data of each event, up to the `[DONE]` with which Chat Completions ends.
fn events(pieces: impl Pieces) -> impl Pieces {
    let unreadable = |source: Box<dyn Error + Send + Sync>| match source.downcast::<ModelError>() {
        Ok(own) => *own,
        Err(other) => ModelError::new("the model's stream is malformed").with_source(other),
    };
    SseStream::from_bytes_stream(pieces.map_ok(std::io::Cursor::new))
        .map_err(move |error| match error {
            sse_stream::Error::Body(source) => unreadable(source),
            error => unreadable(error.into()),
        })
        .map_ok(|event| event.data.unwrap_or_default().into_bytes())
        .try_take_while(|data| ready(Ok(data.trim_ascii() != b"[DONE]")))
}

fn lines(pieces: impl Pieces) -> impl Pieces {
    let mut line = Vec::new();
    let finished = pieces.map_ok(move |piece| {
        let mut finished = Vec::new();
        for part in piece.split_inclusive(|byte| *byte == b'\n') {
            line.extend_from_slice(part);
            if part.ends_with(b"\n") {
                finished.push(Ok(std::mem::take(&mut line)));
            }
        }
        stream::iter(finished)
    });
    finished.try_flatten()
}
