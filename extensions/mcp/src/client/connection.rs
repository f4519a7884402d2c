//! One request and all that comes back for it: progress, questions, and the response.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::sleep;
use tool_runtime::{CallInfo, Progress, escape_hidden};

use super::error::{ClientError, ClientErrorKind};
use super::question::Asker;
use super::router::{Event, Router};
use super::transport::failure::Failure;
use super::transport::target::Transport;

pub(super) const STATELESS: &str = "2026-07-28";
/// The most questions in one call.
pub(super) const MAX_QUESTIONS: usize = 100;

/// One process or one session.
pub(super) struct Connection {
    pub(super) transport: Transport,
    /// The revision in use.
    pub(super) version: String,
    /// Whether the server turned out to be gone when a request was to be sent.
    is_stale: AtomicBool,
}

#[derive(Clone)]
pub(super) struct Request<'a> {
    pub(super) method: &'a str,
    /// The longest silence.
    pub(super) timeout: Duration,
    /// The input schema of the tool that is called.
    pub(super) schema: &'a Value,
    pub(super) asker: Asker,
    /// Where progress goes.
    pub(super) call: Option<&'a CallInfo>,
}

impl<'a> Request<'a> {
    pub(super) fn new(method: &'a str, timeout: Duration) -> Self {
        Self {
            method,
            timeout,
            schema: &Value::Null,
            asker: Asker::default(),
            call: None,
        }
    }
}

impl Connection {
    pub(super) fn new(transport: Transport) -> Self {
        Self {
            transport,
            version: STATELESS.to_owned(),
            is_stale: false.into(),
        }
    }

    pub(super) fn router(&self) -> &Router {
        &self.transport.router
    }

    pub(super) fn is_stateless(&self) -> bool {
        self.version == STATELESS
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_stale.load(Ordering::Relaxed) || self.router().ended().is_some()
    }

    /// Dropping the future cancels the request.
    pub(super) async fn request(
        &self,
        request: &Request<'_>,
        params: Value,
    ) -> Result<Value, Failure> {
        let explain = |error: ClientError| error.with_last_lines(self.transport.tail.quote());
        match self.exchange(request, params).await {
            Ok(result) => Ok(result),
            Err(Failure::Final(error)) => Err(explain(error).into()),
            Err(Failure::Stale(mut error)) => {
                self.is_stale.store(true, Ordering::Relaxed);
                if !self.transport.is_http() {
                    self.transport.stopped().await;
                    error = self.lost(request).with_kind(error.kind());
                }
                Err(Failure::Stale(explain(error)))
            }
        }
    }

    async fn exchange(&self, request: &Request<'_>, mut params: Value) -> Result<Value, Failure> {
        let (router, method) = (self.router(), request.method);
        let Some((id, mut events)) = router.open() else {
            let error = ClientError::new(ClientErrorKind::Unavailable, "the connection was closed");
            return Err(Failure::Stale(error));
        };
        let _cancel = CancelOnDrop {
            connection: self,
            id,
            method,
        };
        if self.is_stateless() {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientCapabilities": router.settings.capabilities(),
                "io.modelcontextprotocol/clientInfo": router.settings.client_info(),
            });
        }
        if request.call.is_some() {
            params["_meta"]["progressToken"] = id.into();
        }
        let mut message = json!({"id": id, "method": method});
        message["params"] = params;
        let mut sending = pin!(self.transport.send(message, request.schema).fuse());
        let (mut questions, mut asked) = (FuturesUnordered::new(), 0);
        let mut clock = Clock::new(request.timeout, router.settings.max_duration);
        let mut done = f64::NEG_INFINITY;
        loop {
            let is_paused = !questions.is_empty();
            let (left, limit) = clock.left(is_paused);
            let event = tokio::select! {
                biased;
                // This is first, so that a flood of messages cannot put it off.
                () = std::future::ready(()), if left.is_zero() && !is_paused => {
                    let message = format!("the server did not answer `{method}` within {limit:?}");
                    return Err(ClientError::new(ClientErrorKind::Timeout, message).into());
                }
                Err(failure) = &mut sending => return Err(match failure {
                    Failure::Final(error) if error.kind() == ClientErrorKind::Disconnected => {
                        before_answer(&error, method).into()
                    }
                    failure => failure,
                }),
                event = events.recv() => event,
                Some(()) = questions.next() => continue,
                () = sleep(left), if !is_paused => continue,
            };
            match event {
                None => return Err(self.lost(request).into()),
                Some(Event::Response(response)) => return Ok(self.read_response(response)?),
                Some(Event::Progress(report)) => {
                    let rising = report["progress"].as_f64().filter(|now| *now > done);
                    if let (Some(call), Some(now)) = (request.call, rising) {
                        done = now;
                        clock.heard();
                        call.report(progress(now, &report));
                    }
                }
                Some(Event::Question(_) | Event::Waiting(_)) if asked == MAX_QUESTIONS => {
                    return Err(too_many_questions().into());
                }
                Some(Event::Question(question)) if request.asker.tool.is_some() => {
                    asked += 1;
                    questions.push(question.ask(request.asker.clone()).boxed());
                }
                // Only a call may ask, and dropping a question declines it.
                Some(Event::Question(_)) => {}
                Some(Event::Waiting(over)) => {
                    asked += 1;
                    questions.push(async move { over.cancelled().await }.boxed());
                }
            }
        }
    }

    fn read_response(&self, mut response: Value) -> Result<Value, ClientError> {
        let error = match &response["error"] {
            Value::Null => return Ok(response["result"].take()),
            error => error,
        };
        let text = error["message"]
            .as_str()
            .map_or_else(|| error.to_string(), str::to_owned);
        let text = self.router().settings.secrets.redact(&text);
        let mut refusal = ClientError::new(ClientErrorKind::Refused, text);
        refusal.code = error["code"].as_i64();
        Err(refusal)
    }

    fn lost(&self, request: &Request<'_>) -> ClientError {
        let why = self.router().ended();
        let why = why.unwrap_or_else(|| ClientError::protocol("the server's response was lost"));
        before_answer(&why, request.method)
    }
}

fn before_answer(error: &ClientError, method: &str) -> ClientError {
    ClientError::new(
        error.kind(),
        format!("{} before it answered `{method}`", error.message()),
    )
}

pub(super) fn too_many_questions() -> ClientError {
    ClientError::protocol(format!(
        "the server asked more than {MAX_QUESTIONS} questions in one call"
    ))
}

fn progress(done: f64, report: &Value) -> Progress {
    let mut progress = Progress::new(done);
    if let Some(total) = report["total"].as_f64() {
        progress = progress.with_total(total);
    }
    if let Some(message) = report["message"].as_str() {
        progress = progress.with_message(escape_hidden(message));
    }
    progress
}

/// A request's two limits. The time that a person takes counts towards neither.
struct Clock {
    timeout: Duration,
    max_duration: Duration,
    started: Instant,
    heard: Instant,
    paused: Option<Instant>,
}

impl Clock {
    fn new(timeout: Duration, max_duration: Duration) -> Self {
        let now = Instant::now();
        Self {
            timeout,
            max_duration,
            started: now,
            heard: now,
            paused: None,
        }
    }

    fn heard(&mut self) {
        self.heard = Instant::now();
    }

    /// The time until the nearer limit, and that limit.
    fn left(&mut self, is_paused: bool) -> (Duration, Duration) {
        if let Some(since) = self.paused.take() {
            self.started += since.elapsed();
            self.heard();
        }
        self.paused = is_paused.then(Instant::now);
        let left = |limit: Duration, since: Instant| (limit.saturating_sub(since.elapsed()), limit);
        left(self.timeout, self.heard).min(left(self.max_duration, self.started))
    }
}

struct CancelOnDrop<'a> {
    connection: &'a Connection,
    id: u64,
    method: &'a str,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let Self {
            connection,
            id,
            method,
        } = *self;
        // Without a session, closing the reply's stream is how HTTP cancels.
        let is_implied = connection.is_stateless() && connection.transport.is_http();
        if connection.router().abandon(id) && method == "tools/call" && !is_implied {
            let message = json!({"method": "notifications/cancelled", "params": {"requestId": id}});
            connection.router().notify(message);
        }
    }
}
