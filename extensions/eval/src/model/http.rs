//! Sends a request with the agent's client, and retries it while the endpoint is busy.

use std::error::Error as _;
use std::iter::successors;
use std::thread;
use std::time::Duration;

use serde_json::Value;
use tool_agent::{Http, Model, ModelError};
use tool_providers::WireError;
use tool_runtime::escape_hidden;

use super::Endpoint;
use crate::error::Error;
use crate::progress::Progress;
use crate::runtime;

/// Past this, stopping and resuming later serves the user better than a silent process.
const MAX_WAIT: Duration = Duration::from_secs(600);
const MAX_QUOTE: usize = 600;

impl Endpoint {
    /// The waits are made here, since `Http` cannot call a `report` that borrows, and would also
    /// wait for a server that is not there.
    pub(crate) fn send(&self, body: &Value, report: &dyn Fn(Progress<'_>)) -> Result<Value, Error> {
        let (runtime, mut retried) = (runtime::own()?, 0);
        loop {
            let post = || pollster::block_on(self.client().send(body.clone()));
            let error = match runtime::on_thread(&runtime, post) {
                Ok(response) => {
                    let streamed = || Error::endpoint("it sent a stream, which was not asked for");
                    return response.into_whole().ok_or_else(streamed);
                }
                Err(error) => error,
            };
            let is_busy = |status: &u16| matches!(status, 408 | 429 | 500 | 502..=504 | 529);
            let busy = error.status().filter(is_busy);
            let Some(status) = busy.filter(|_| retried < self.retries) else {
                return Err(self.failure(&describe(&error)));
            };
            let wait = (error.retry_after()).unwrap_or(Duration::from_secs(1 << retried.min(6)));
            if wait > MAX_WAIT {
                let seconds = wait.as_secs();
                let what = format!("it asks for a wait of {seconds} s; resume then: {error}");
                return Err(self.failure(&what));
            }
            report(Progress::Waiting { status, wait });
            thread::sleep(wait);
            retried += 1;
        }
    }

    /// Each request gets a new one, so that none fails on a connection that the server has closed.
    fn client(&self) -> Http {
        Http::new(self.format(), &self.url, &self.model)
            .key(self.key.as_deref().unwrap_or_default())
            .stream(false)
            .setting("stream", Value::Null)
            .setting(self.token_field, self.max_tokens)
            .setting("temperature", self.temperature)
            .timeout(self.timeout)
            .idle_timeout(self.timeout)
            .retries(0)
    }

    pub(crate) fn unusable(&self, error: WireError) -> Error {
        self.failure(&format!("its answer cannot be used: {error}"))
    }

    /// The key is redacted first, since truncation could split it.
    fn failure(&self, text: &str) -> Error {
        let line: String = (self.redact(text).chars().take(MAX_QUOTE))
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        Error::endpoint(escape_hidden(line.trim()))
    }
}

/// The error and its deepest cause. Our user has an `Endpoint` or a flag, and no `Http` to set.
fn describe(error: &ModelError) -> String {
    let text = (error.to_string())
        .replace("Http::timeout", "the timeout")
        .replace("Http::idle_timeout", "the timeout")
        .replace("; raise Http::max_response_bytes", "");
    match successors(error.source(), |&cause| cause.source()).last() {
        Some(cause) => format!("{text}: {cause}"),
        None => text,
    }
}
