//! The listener. It has a thread of its own, so a test may block, or use any executor.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::{Mutex, oneshot};

use crate::recording::{self, Request};
use crate::reply::Reply;
use crate::source::Source;

/// A server on a free loopback port. It answers one request at a time, and stops when dropped.
#[derive(Debug)]
pub struct Server {
    url: String,
    stop: oneshot::Sender<()>,
    thread: thread::JoinHandle<Result<Arc<Mutex<Session>>>>,
}

struct Session {
    source: Source,
    bodies: Vec<Value>,
    faults: Vec<String>,
}

impl Server {
    /// Replays `file`, or, if `TOOL_REPLAY_RECORD` holds a base URL, records it from there.
    ///
    /// # Errors
    /// As [`replay`](Self::replay) and [`record`](Self::record).
    pub fn replay_or_record(file: impl AsRef<Path>) -> Result<Self> {
        match env::var("TOOL_REPLAY_RECORD") {
            Ok(upstream) if !upstream.is_empty() => Self::record(&upstream, file.as_ref()),
            _ => Self::replay(file),
        }
    }

    /// Gives the replies in `file`, in order. Each request must be the recorded one, apart from the
    /// order of keys and the wording of descriptions in `tools`; any other gets a 400.
    ///
    /// # Errors
    /// If the file is missing or of another version, or no port is free.
    pub fn replay(file: impl AsRef<Path>) -> Result<Self> {
        Self::start(Source::Replay(recording::load(file.as_ref())?.into()))
    }

    /// Forwards to the base URL `upstream`. [`finish`](Self::finish) writes `file`, which
    /// holds no request headers and no query strings.
    ///
    /// # Errors
    /// If no port is free.
    pub fn record(upstream: &str, file: impl Into<PathBuf>) -> Result<Self> {
        Self::start(Source::Record {
            upstream: upstream.trim_end_matches('/').to_owned(),
            file: file.into(),
            exchanges: Vec::new(),
        })
    }

    /// Gives `replies`, in order, whatever is asked.
    ///
    /// # Errors
    /// If no port is free.
    pub fn script(replies: impl IntoIterator<Item = Reply>) -> Result<Self> {
        Self::start(Source::Script(replies.into_iter().collect()))
    }

    /// The base URL to give to a client.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Stops the server, and gives the body of each request that it got.
    ///
    /// # Errors
    /// If a request was refused or a reply is left over. A recording is then not written.
    pub fn finish(self) -> Result<Vec<Value>> {
        drop(self.stop);
        let session = (self.thread.join()).map_err(|_| anyhow!("the server panicked"))??;
        let mut session = session.try_lock().context("a request is still open")?;
        ensure!(session.faults.is_empty(), session.faults.join("\n"));
        session.source.finish()?;
        Ok(std::mem::take(&mut session.bodies))
    }

    fn start(source: Source) -> Result<Self> {
        // Cargo unifies features, so every reqwest client in a test needs this, even for plain HTTP.
        #[allow(deprecated, reason = "the other provider takes minutes to compile")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let url = format!("http://{}", listener.local_addr()?);
        let session = Arc::new(Mutex::new(Session {
            source,
            bodies: Vec::new(),
            faults: Vec::new(),
        }));
        let (stop, stopped) = oneshot::channel();
        let serve = async move {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            let app = axum::Router::new().fallback(handle);
            tokio::select! {
                ended = axum::serve(listener, app.with_state(Arc::clone(&session))) => ended?,
                _ = stopped => {}
            }
            Ok(session)
        };
        let thread = thread::spawn(|| {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            runtime.enable_all().build()?.block_on(serve)
        });
        Ok(Self { url, stop, thread })
    }
}

async fn handle(
    State(session): State<Arc<Mutex<Session>>>,
    request: axum::extract::Request,
) -> Response {
    let mut session = session.lock().await;
    let number = session.bodies.len() + 1;
    session.answer(request).await.unwrap_or_else(|fault| {
        let message = format!("request {number}: {fault:#}");
        let body = json!({"error": {"message": message}}).to_string();
        session.faults.push(message);
        // Not a 5xx, which clients would retry.
        (StatusCode::BAD_REQUEST, body).into_response()
    })
}

impl Session {
    async fn answer(&mut self, request: axum::extract::Request) -> Result<Response> {
        let (head, body) = request.into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).await?;
        let request = Request {
            method: head.method.to_string(),
            path: head.uri.path().to_owned(),
            body: serde_json::from_slice(&bytes)
                .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
        };
        self.bodies.push(request.body.clone());
        let reply = self.source.answer(request, head, bytes).await?;
        reply.into_response()
    }
}
