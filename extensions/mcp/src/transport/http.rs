//! The `/mcp` route: authenticates a request and holds it to the limits, then hands it to rmcp.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::header::{CONNECTION, CONTENT_TYPE, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;
use rmcp::model::{ClientJsonRpcMessage, ErrorData, JsonRpcError, ProtocolVersion, RequestId};
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use tokio::time::{sleep, timeout};

use super::allowlist::Allowlist;
use super::limits::Limits;
use super::message::{Message, Unreadable};
use super::sessions::Sessions;
use crate::auth::bearer::Bearer;
use crate::auth::identity::Subject;
use crate::in_flight::{InFlight, Permit};
use crate::protocol::connection::Connection;
use crate::protocol::handler::Handler;
use crate::protocol::received::Received;

pub(super) const PATH: &str = "/mcp";
const SESSION_ID: &str = "mcp-session-id";
/// The longest that a call's first progress or question is delayed.
const BUFFER_TIME: Duration = Duration::from_millis(10);

/// The settings that only HTTP has.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) allowed: Allowlist,
    pub(crate) bearer: Option<Bearer>,
    pub(crate) stateless: bool,
    /// How long a session's stream of notices lasts before its client must reconnect.
    pub(crate) stream_lifetime: Duration,
}

pub(crate) fn router<C: Send + Sync + 'static>(
    handler: Handler<C>,
    limits: Limits,
    settings: Settings,
) -> Router {
    let has_sessions = !settings.stateless;
    let in_flight = Arc::clone(&handler.in_flight);
    let sessions = Sessions::new(&limits);
    let config = (settings.allowed.into_config())
        .with_legacy_session_mode(has_sessions)
        .with_max_request_body_bytes(limits.max_body_bytes)
        .with_cancellation_token(in_flight.drained.clone());
    let handler = Arc::new(handler);
    let connect = move || Ok(Connection::new(Arc::clone(&handler), has_sessions));
    let metadata = settings.bearer.as_ref().map(Bearer::metadata_routes);
    let endpoint = Arc::new(Endpoint {
        rmcp: StreamableHttpService::new(connect, Arc::clone(&sessions.manager), config),
        sessions: has_sessions.then(|| Arc::new(sessions)),
        bearer: settings.bearer,
        stream_lifetime: settings.stream_lifetime,
        in_flight,
        limits,
    });
    let answer = move |request: Request| async move { endpoint.answer(request).await };
    metadata.unwrap_or_default().route(PATH, any(answer))
}

struct Endpoint<C> {
    rmcp: StreamableHttpService<Connection<C>, LocalSessionManager>,
    sessions: Option<Arc<Sessions>>,
    bearer: Option<Bearer>,
    stream_lifetime: Duration,
    in_flight: Arc<InFlight>,
    limits: Limits,
}

impl<C: Send + Sync + 'static> Endpoint<C> {
    async fn answer(&self, request: Request) -> Result<Response, Response> {
        let (mut parts, body) = request.into_parts();
        if let Some(bearer) = &self.bearer {
            bearer.authenticate(&mut parts).await?;
        }
        let Some(sessions) = &self.sessions else {
            return self.forward(parts, body).await;
        };
        let subject = parts.extensions.get().map(|Subject(name)| name.clone());
        if version(&parts) >= ProtocolVersion::V_2026_07_28.as_str() {
            // That revision has no sessions, and a server is to ignore the header.
            parts.headers.remove(SESSION_ID);
        }
        let session = match header(&parts.headers, SESSION_ID) {
            Some(id) => Some(sessions.enter(id, subject.as_deref()).ok_or_else(|| {
                (StatusCode::NOT_FOUND, "Not Found: Session not found").into_response()
            })?),
            None => None,
        };
        let deletes = parts.method == Method::DELETE;
        let mut response = self.forward(parts, body).await?;
        let Some(session) = session else {
            if let Some(id) = header(response.headers(), SESSION_ID) {
                sessions.add(id.into(), subject);
            }
            return Ok(response);
        };
        if deletes && response.status() == StatusCode::ACCEPTED {
            sessions.remove(&session.id);
            // The Python client logs rmcp's 202 as a failure.
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        Ok(holding(response, session))
    }

    async fn forward(&self, parts: Parts, body: Body) -> Result<Response, Response> {
        match parts.method {
            Method::POST => self.post(parts, body).await,
            Method::GET => self.get(parts).await,
            _ => Ok(self.hand_over(parts, Body::empty()).await),
        }
    }

    async fn hand_over(&self, parts: Parts, body: Body) -> Response {
        let response = self.rmcp.handle(Request::from_parts(parts, body)).await;
        response.map(Body::new)
    }

    async fn post(&self, mut parts: Parts, body: Body) -> Result<Response, Response> {
        let message = Message::new(&self.read(body).await?);
        // Cancellations and answers always get through, since they are what ends a request.
        let permit = message.request_id.map(|id| self.accept(Some(id)));
        let permit = permit.transpose().map_err(busy)?;
        if let Some(permit) = permit.clone().filter(|_| message.is_call) {
            let arguments = message.arguments;
            parts.extensions.insert(Received { arguments, permit });
        }
        let text = Bytes::from(message.text);
        let response = self.hand_over(parts, text.clone().into()).await;
        // rmcp's own error for a message that it cannot parse lacks the id.
        if response.status() == StatusCode::BAD_REQUEST
            && let Err(cause) = serde_json::from_slice::<ClientJsonRpcMessage>(&text)
            && let Unreadable::Request(error) = Unreadable::malformed(&text, &cause)
        {
            return Err(refuse(StatusCode::BAD_REQUEST, &error));
        }
        let response = match message.is_call && response.status() == StatusCode::OK {
            true => buffered(response).await,
            false => response,
        };
        Ok(holding(response, permit))
    }

    async fn read(&self, body: Body) -> Result<Vec<u8>, Response> {
        let limit = self.limits.max_body_bytes;
        let (mut chunks, mut text) = (body.into_data_stream(), Vec::new());
        let read = async {
            while let Some(chunk) = chunks.next().await {
                text.extend_from_slice(
                    &chunk.map_err(|_| StatusCode::BAD_REQUEST.into_response())?,
                );
                if text.len() > limit {
                    let status = StatusCode::PAYLOAD_TOO_LARGE;
                    return Err(match Unreadable::too_large(&text, &[], limit) {
                        Unreadable::Request(error) => refuse(status, &error),
                        _ => status.into_response(),
                    });
                }
            }
            Ok(text)
        };
        let late = "Request Timeout: the body did not arrive in time";
        let read = timeout(self.limits.read_timeout(), read).await;
        read.map_err(|_| {
            (StatusCode::REQUEST_TIMEOUT, [(CONNECTION, "close")], late).into_response()
        })?
    }

    async fn get(&self, parts: Parts) -> Result<Response, Response> {
        let permit = self.accept(None).map_err(busy)?;
        // In rmcp's event ids a slash marks the stream of a request, which ends with its answer.
        let resumes_request =
            header(&parts.headers, "last-event-id").is_some_and(|id| id.contains('/'));
        // Before 2025-11-25 a client need not reconnect, and its session would then time out.
        let lifetime = match version(&parts) >= ProtocolVersion::V_2025_11_25.as_str() {
            true => self.stream_lifetime,
            false => Duration::MAX,
        };
        let response = self.hand_over(parts, Body::empty()).await;
        if resumes_request || response.status() != StatusCode::OK {
            return Ok(holding(response, permit));
        }
        let end = timeout(lifetime, async move { permit.draining().await });
        Ok(response.map(|events| Body::from_stream(events.into_data_stream().take_until(end))))
    }

    fn accept(&self, id: Option<RequestId>) -> Result<Arc<Permit>, Box<JsonRpcError>> {
        self.in_flight.accept().map_err(|refusal| {
            let error = ErrorData::internal_error(refusal.to_string(), None);
            Box::new(JsonRpcError::new(id, error))
        })
    }
}

fn header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

/// Versions are ISO dates, so they compare as strings.
fn version(parts: &Parts) -> &str {
    header(&parts.headers, "mcp-protocol-version").unwrap_or_default()
}

fn refuse(status: StatusCode, error: &JsonRpcError) -> Response {
    let body = serde_json::to_vec(error).unwrap_or_default();
    (status, [(CONTENT_TYPE, "application/json")], body).into_response()
}

fn busy(error: Box<JsonRpcError>) -> Response {
    let response = refuse(StatusCode::SERVICE_UNAVAILABLE, &error);
    ([(RETRY_AFTER, "1")], response).into_response()
}

/// Holds back the first events for a moment, so that a quick call's whole reply takes one write.
async fn buffered(response: Response) -> Response {
    let (parts, body) = response.into_parts();
    let mut events = StreamExt::fuse(body.into_data_stream());
    let first: Vec<_> = StreamExt::collect(events.by_ref().take_until(sleep(BUFFER_TIME))).await;
    Response::from_parts(parts, Body::from_stream(stream::iter(first).chain(events)))
}

/// Keeps `guard` until the body has been sent or dropped.
fn holding(response: Response, guard: impl Send + 'static) -> Response {
    // Unlike `map_frame`, `map_err` keeps the body's length.
    response.map(|body| {
        Body::new(body.map_err(move |error| {
            let _held = &guard;
            error
        }))
    })
}
