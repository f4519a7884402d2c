//! Sends a request, and retries it while the endpoint is busy.

use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use tool_providers::WireError;
use tool_runtime::escape_hidden;
use ureq::http::{HeaderMap, Uri};

use super::{Api, Endpoint};
use crate::error::Error;
use crate::progress::Progress;

/// Past this, stopping and resuming later serves the user better than a silent process.
const MAX_WAIT: Duration = Duration::from_secs(600);
const MAX_QUOTE: usize = 400;

impl Endpoint {
    pub(crate) fn send(&self, body: &Value, report: &dyn Fn(Progress<'_>)) -> Result<Value, Error> {
        let mut retried = 0;
        loop {
            let (status, headers, text) = self.post(body)?;
            if (200..300).contains(&status) {
                return serde_json::from_str(&text)
                    .map_err(|_| self.failure("its answer is not JSON; check the URL", &text));
            }
            let busy = matches!(status, 408 | 429 | 500 | 502..=504 | 529);
            if !busy || retried == self.retries {
                let advice = match status {
                    300..=399 => " (redirects are not followed; give the final URL)",
                    401 | 403 => " (check the key)",
                    404 => " (check the model's name, and the URL, which usually ends in /v1)",
                    _ => "",
                };
                return Err(self.failure(&format!("HTTP {status}{advice}"), &text));
            }
            let wait = retry_after(&headers, SystemTime::now())
                .unwrap_or(Duration::from_secs(1 << retried.min(6)));
            if wait > MAX_WAIT {
                let what = format!("it asks for a wait of {} s; resume then", wait.as_secs());
                return Err(self.failure(&what, &text));
            }
            report(Progress::Waiting { status, wait });
            thread::sleep(wait);
            retried += 1;
        }
    }

    fn post(&self, body: &Value) -> Result<(u16, HeaderMap, String), Error> {
        let url = (self.url.parse::<Uri>().ok())
            .filter(|url| matches!(url.scheme_str(), Some("http" | "https")))
            .ok_or_else(|| Error::endpoint("its URL must begin with http:// or https://"))?;
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(self.timeout));
        // A proxy from the environment would reach its own loopback, and not ours.
        if matches!(url.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        let mut request = (config.build().new_agent().post(url)).content_type("application/json");
        if matches!(self.api, Api::Anthropic) {
            request = request.header("anthropic-version", "2023-06-01");
        }
        request = match (self.api, &self.key) {
            (Api::OpenAi, Some(key)) => request.header("authorization", format!("Bearer {key}")),
            (Api::Anthropic, Some(key)) => request.header("x-api-key", key),
            (_, None) => request,
        };
        let broken = |error: ureq::Error| self.failure("no answer came", &error.to_string());
        let (head, mut body) = request.send(body.to_string()).map_err(broken)?.into_parts();
        let bytes = body.read_to_vec().map_err(broken)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok((head.status.as_u16(), head.headers, text))
    }

    pub(crate) fn unusable(&self, error: WireError) -> Error {
        self.failure("its answer cannot be used", &error.to_string())
    }

    /// An error that quotes the response. The key is redacted first, since truncation could split it.
    fn failure(&self, what: &str, body: &str) -> Error {
        let quote: String = (self.redact(body).chars().take(MAX_QUOTE))
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        Error::endpoint(format!("{what}: {}", escape_hidden(quote.trim())))
    }
}

fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = headers.get("retry-after")?.to_str().ok()?.trim();
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let then = httpdate::parse_http_date(text).ok()?;
            Some(then.duration_since(now).unwrap_or_default())
        }
    }
}

#[test]
fn retry_after_is_seconds_or_a_date() {
    let now = httpdate::parse_http_date("Mon, 01 Jan 2024 00:00:00 GMT").unwrap();
    for (text, seconds) in [
        ("7", Some(7)),
        ("Mon, 01 Jan 2024 00:01:30 GMT", Some(90)),
        ("Sun, 31 Dec 2023 00:00:00 GMT", Some(0)),
        ("-1", None),
        ("NaN", None),
        ("soon", None),
    ] {
        let mut headers = HeaderMap::new();
        headers.insert("retry-after", text.parse().unwrap());
        assert_eq!(retry_after(&headers, now), seconds.map(Duration::from_secs));
    }
}
