//! Streamable HTTP: each message is a POST, whose reply is JSON or a stream of events.

use std::error::Error;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use sse_stream::SseStream;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tool_runtime::Cancel;
use tool_schema::text::escape_truncated;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::headers::routing;
use crate::client::error::{ClientError, ClientErrorKind};
use crate::client::router::{Outgoing, Router};

const SESSION: &str = "mcp-session-id";
const VERSION: &str = "mcp-protocol-version";
const EVENTS: &str = "text/event-stream";
/// The wait before a stream is opened again, unless the server names a longer one.
const RETRY: Duration = Duration::from_secs(1);
/// How long a server has to take the last messages of a session.
const FAREWELL: Duration = Duration::from_secs(1);

pub(in crate::client) struct Http {
    endpoint: Endpoint,
    router: Arc<Router>,
    session: OnceLock<HeaderValue>,
    /// The revision that the handshake agreed on. Without one, each request names its own.
    version: OnceLock<String>,
}

/// Where a stream of events broke off.
#[derive(Default)]
struct Position {
    last_event: Option<String>,
    retry: Duration,
}

impl Http {
    pub(super) fn new(endpoint: Endpoint, router: Arc<Router>) -> Self {
        Self {
            endpoint,
            router,
            session: OnceLock::new(),
            version: OnceLock::new(),
        }
    }

    pub(super) fn agree_on(&self, version: &str) {
        let _ = self.version.set(version.to_owned());
    }

    /// Posts the messages that nobody waits for, and ends the session after `stop`.
    pub(super) async fn run(&self, mut unsent: mpsc::Receiver<Outgoing>, stop: Cancel) {
        let mut posting = pin!(async {
            loop {
                let next = tokio::select! {
                    biased;
                    next = unsent.recv() => next,
                    () = stop.cancelled() => None,
                };
                let Some(Outgoing { message, .. }) = next else {
                    break;
                };
                let _ = timeout(
                    self.router.settings.timeout,
                    self.post(&message, &Value::Null),
                )
                .await;
            }
            if self.session.get().is_some() {
                let _ = self.request(Method::DELETE).send().await;
            }
        });
        tokio::select! {
            biased;
            () = stop.cancelled() => {}
            () = &mut posting => return,
        }
        let _ = timeout(FAREWELL, posting).await;
    }

    /// Reads the stream on which a session's server says what belongs to no request.
    pub(super) async fn listen(&self) {
        let mut position = Position::default();
        while self.session.get().is_some()
            && let Ok(response) = self.open_stream(&position).await
        {
            // A proxy may cut a stream that is idle, which is no fault of the server's.
            let read = self.read_events(response, None, &mut position).await;
            if read.is_err_and(|error| error.kind() == ClientErrorKind::Protocol) {
                return;
            }
            sleep(position.retry.max(RETRY)).await;
        }
    }

    /// Sends `message`. If it is a request, this goes on until the router has its response.
    pub(super) async fn post(&self, message: &Value, schema: &Value) -> Result<(), Failure> {
        let mut request = self.request(Method::POST);
        let meta = &message["params"]["_meta"];
        if let Some(version) = meta["io.modelcontextprotocol/protocolVersion"].as_str() {
            request = request
                .header(VERSION, version)
                .headers(routing(message, schema));
        }
        let request = request
            .header(ACCEPT, "application/json, text/event-stream")
            .header(CONTENT_TYPE, "application/json")
            .body(message.to_string());
        let mut response = request.send().await.map_err(|why| self.broken(why))?;
        let id = message["id"]
            .as_u64()
            .filter(|_| message["method"].is_string());
        if !response.status().is_success() {
            return self.refusal(response, id).await;
        }
        if let Some(session) = response
            .headers()
            .get(SESSION)
            .filter(|_| message["method"] == "initialize")
        {
            let _ = self.session.set(session.clone());
        }
        let Some(id) = id else { return Ok(()) };
        if !is_stream(&response) {
            let body = self.read_body(response).await?;
            self.router.receive(&body, Some(id));
            if self.router.is_awaited(id) {
                let body = self.quote(&body);
                let message =
                    format!("the server's reply is no JSON-RPC response; check the URL{body}");
                return Err(ClientError::protocol(message).into());
            }
            return Ok(());
        }
        let mut position = Position::default();
        loop {
            let read = self.read_events(response, Some(id), &mut position).await;
            let lost = match read {
                _ if !self.router.is_awaited(id) => return Ok(()),
                Err(error) if error.kind() == ClientErrorKind::Protocol => return Err(error.into()),
                Err(error) => error,
                Ok(()) => ClientError::new(
                    ClientErrorKind::Disconnected,
                    "the server closed the stream",
                ),
            };
            if position.last_event.is_none() || self.version.get().is_none() {
                return Err(lost.into());
            }
            // This asks for the rest of the reply, and does not repeat the request.
            sleep(position.retry.max(RETRY)).await;
            response = self.open_stream(&position).await.map_err(|()| lost)?;
        }
    }

    fn request(&self, method: Method) -> RequestBuilder {
        let mut request = self.endpoint.request(method);
        if let Some(session) = self.session.get() {
            request = request.header(SESSION, session);
        }
        if let Some(version) = self.version.get() {
            request = request.header(VERSION, version);
        }
        request
    }

    async fn open_stream(&self, position: &Position) -> Result<Response, ()> {
        let mut request = self.request(Method::GET).header(ACCEPT, EVENTS);
        if let Some(event) = &position.last_event {
            request = request.header("last-event-id", event);
        }
        let response = request.send().await.ok();
        let response =
            response.filter(|response| response.status().is_success() && is_stream(response));
        response.ok_or(())
    }

    async fn read_events(
        &self,
        response: Response,
        origin: Option<u64>,
        position: &mut Position,
    ) -> Result<(), ClientError> {
        // The parser has no limit of its own, so the bytes since its last event are counted.
        let (held, limit) = (&AtomicUsize::new(0), self.router.settings.max_bytes);
        let chunks = stream::try_unfold(response, |mut response| async move {
            let Some(chunk) = response.chunk().await.map_err(|why| self.broken(why))? else {
                return Ok(None);
            };
            if held.fetch_add(chunk.len(), Ordering::Relaxed) > limit {
                return Err(ClientError::too_large(limit));
            }
            Ok(Some((chunk, response)))
        });
        let mut events = pin!(SseStream::from_bytes_stream(chunks));
        while let Some(event) = events.next().await {
            let event =
                event.map_err(
                    |why| match why.source().and_then(|cause| cause.downcast_ref()) {
                        Some(error) => ClientError::clone(error),
                        None => ClientError::protocol(format!(
                            "the server's stream of events is malformed: {why}"
                        )),
                    },
                )?;
            held.store(0, Ordering::Relaxed);
            position.last_event = event.id.or(position.last_event.take());
            position.retry = event.retry.map_or(position.retry, Duration::from_millis);
            let data = event.data.unwrap_or_default();
            if data.len() > limit {
                return Err(ClientError::too_large(limit));
            }
            self.router.receive(&data, origin);
            if origin.is_some_and(|id| !self.router.is_awaited(id)) {
                break;
            }
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    }

    async fn read_body(&self, mut response: Response) -> Result<String, ClientError> {
        let (mut body, limit) = (Vec::new(), self.router.settings.max_bytes);
        while let Some(chunk) = response.chunk().await.map_err(|why| self.broken(why))? {
            if body.len() + chunk.len() > limit {
                return Err(ClientError::too_large(limit));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(String::from_utf8_lossy(&body).into_owned())
    }

    async fn refusal(&self, response: Response, id: Option<u64>) -> Result<(), Failure> {
        let status = response.status();
        let body = self.read_body(response).await.unwrap_or_default();
        let error = |kind, advice: &str| {
            let (origin, body) = (self.endpoint.origin(), self.quote(&body));
            ClientError::new(kind, format!("{origin} answered {status}{advice}{body}"))
        };
        // The specification asks for 404 when a session is unknown, but many servers say 400.
        let names_session = || {
            ["session", "not initialized"]
                .iter()
                .any(|words| body.to_lowercase().contains(words))
        };
        let is_unknown = status == 404 || (status == 400 && names_session());
        if is_unknown && self.session.get().is_some() {
            return Err(Failure::Stale(error(ClientErrorKind::Unavailable, "")));
        }
        let (kind, advice) = match status.as_u16() {
            401 | 403 => (
                ClientErrorKind::Unauthorized,
                "; check the token in the headers",
            ),
            408 | 429 => (ClientErrorKind::Unavailable, ""),
            _ if id.is_some_and(|id| {
                self.router.receive(&body, Some(id)) && !self.router.is_awaited(id)
            }) =>
            {
                return Ok(());
            }
            300..=399 => (ClientErrorKind::Protocol, "; give the URL that it leads to"),
            404 | 405 => (
                ClientErrorKind::Unavailable,
                "; check that the URL is that of a streamable HTTP endpoint, which often ends in /mcp",
            ),
            // A gateway says this even if the server behind it did the work.
            500.. => (ClientErrorKind::Disconnected, ""),
            _ => (ClientErrorKind::Protocol, ""),
        };
        Err(error(kind, advice).into())
    }

    fn quote(&self, body: &str) -> String {
        match self.router.settings.secrets.redact(body.trim()) {
            body if body.is_empty() => body,
            body => format!(" (it said: {})", escape_truncated(&body, 200)),
        }
    }

    fn broken(&self, error: reqwest::Error) -> ClientError {
        let (kind, what) = if error.is_connect() || error.is_builder() {
            (ClientErrorKind::Unavailable, "cannot reach")
        } else {
            (ClientErrorKind::Disconnected, "lost the connection to")
        };
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let cause = self.router.settings.secrets.redact(&cause);
        ClientError::new(kind, format!("{what} {} ({cause})", self.endpoint.origin()))
    }
}

fn is_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    kind.is_some_and(|kind| {
        kind.as_bytes()
            .to_ascii_lowercase()
            .starts_with(EVENTS.as_bytes())
    })
}
