//! A loopback server between a side and the model, so that both are recorded and timed out alike.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::trace::{Call, Turn};

/// The longest wait for one reply.
pub const TIMEOUT: Duration = Duration::from_secs(600);
const PATH: &str = "/api/chat";

/// Where the replies come from.
pub enum Source {
    /// The Ollama server at this URL.
    Server(String),
    /// These turns, whatever is asked.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests replay"))]
    Recorded(Vec<Turn>),
}

/// What has passed through a tap.
#[derive(Default)]
pub struct Record {
    pub bodies: Vec<Value>,
    pub turns: Vec<Turn>,
    failure: Option<anyhow::Error>,
}

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Record>>);

impl Log {
    /// Adds a call to the latest turn.
    pub fn record(&self, call: Call) {
        if let Some(turn) = self.lock().turns.last_mut() {
            turn.calls.push(call);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Tap {
    url: String,
    log: Log,
    server: JoinHandle<std::io::Result<()>>,
}

impl Tap {
    pub async fn start(source: Source) -> Result<Self> {
        // reqwest needs a provider even for plain HTTP. Only the first tap installs it.
        #[allow(deprecated, reason = "the other provider takes minutes to compile")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let log = Log::default();
        let app = axum::Router::new()
            .route(PATH, axum::routing::post(handle))
            .with_state((Arc::new(source), log.clone()));
        let server = tokio::spawn(axum::serve(listener, app).into_future());
        Ok(Self { url, log, server })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Fails if the endpoint did, or was never reached, since that says nothing of a side.
    pub fn finish(self) -> Result<Record> {
        let mut record = std::mem::take(&mut *self.log.lock());
        if let Some(failure) = record.failure.take() {
            return Err(failure);
        }
        ensure!(!record.turns.is_empty(), "no request was sent");
        Ok(record)
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn handle(State((source, log)): State<(Arc<Source>, Log)>, body: Bytes) -> impl IntoResponse {
    let (status, response) = match exchange(&source, &log, body).await {
        Ok(response) => (StatusCode::OK, response),
        Err(failure) => {
            let response = json!({"error": format!("{failure:#}")});
            log.lock().failure = Some(failure);
            (StatusCode::BAD_GATEWAY, response)
        }
    };
    let headers = [(CONTENT_TYPE, "application/json")];
    (status, headers, response.to_string())
}

async fn exchange(source: &Source, log: &Log, body: Bytes) -> Result<Value> {
    let request: Value = serde_json::from_slice(&body)?;
    let number = log.lock().turns.len();
    let response = match source {
        Source::Server(url) => forward(url, body).await?,
        Source::Recorded(turns) => {
            let turn = turns.get(number).context("the recording has ended")?;
            json!({
                "model": request["model"], "message": turn.message,
                "done": true, "done_reason": turn.done_reason,
                "prompt_eval_count": turn.input_tokens, "eval_count": turn.output_tokens,
            })
        }
    };
    let Some(done_reason) = response["done_reason"].as_str() else {
        bail!("the endpoint's reply is unfinished: {response}");
    };
    let last = request["messages"].as_array().and_then(|all| all.last());
    let feedback = last.filter(|last| number > 0 && last["role"] == "user");
    let turn = Turn {
        feedback: feedback.and_then(|last| last["content"].as_str().map(str::to_owned)),
        message: response["message"].clone(),
        done_reason: done_reason.to_owned(),
        input_tokens: response["prompt_eval_count"].as_u64().unwrap_or(0),
        output_tokens: response["eval_count"].as_u64().unwrap_or(0),
        calls: Vec::new(),
    };
    let mut record = log.lock();
    record.turns.push(turn);
    record.bodies.push(request);
    Ok(response)
}

async fn forward(url: &str, body: Bytes) -> Result<Value> {
    let root = url.trim_end_matches('/').trim_end_matches("/v1");
    let client = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(TIMEOUT)
        .build()?;
    let request = client.post(format!("{root}{PATH}"));
    let request = request.header(CONTENT_TYPE, "application/json").body(body);
    let response = request.send().await?;
    let (status, text) = (response.status(), response.text().await?);
    ensure!(status.is_success(), "the endpoint said {status}: {text}");
    serde_json::from_str(&text).context("the endpoint's reply is not JSON")
}
