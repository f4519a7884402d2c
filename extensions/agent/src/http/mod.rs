//! A model behind an HTTP API: its settings, and the sending of one request.

mod api;
mod body;
mod client;
mod retry;
mod secrets;

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use tool_providers::Format;

use self::api::{Api, Settings};
use self::body::{Limits, Reader};
use self::secrets::Secrets;
use crate::model::{Model, ModelError, Response};

type OnRetry = Arc<dyn Fn(&ModelError, Duration) + Send + Sync>;

/// A model behind an HTTP API. It needs a tokio runtime, and its clones share their connections.
///
/// Requests go only to the URL that is given: there is no default host, and no redirect is followed.
///
/// [Its page](crate::manual::http) lists each API's URL, and says which failures are retried.
///
/// ```
/// use std::time::Duration;
///
/// use tool_agent::{Format, Http};
///
/// # let key = "a-secret-key";
/// let model = Http::new(Format::Anthropic, "https://api.anthropic.com/v1", "model-name")
///     .key(key)
///     .max_tokens(16_000)
///     .timeout(Duration::from_secs(120))
///     .on_retry(|error, wait| eprintln!("{error}; trying again in {wait:?}"));
/// assert!(!format!("{model:?}").contains(key));
/// ```
#[derive(Clone)]
pub struct Http {
    format: Format,
    url: String,
    settings: Settings,
    key: Option<String>,
    headers: Vec<(String, String)>,
    timeout: Duration,
    limits: Limits,
    retries: u32,
    max_wait: Duration,
    on_retry: Option<OnRetry>,
    client: Arc<OnceLock<Result<Client, String>>>,
}

impl Http {
    /// The model named `model`, at the API whose base is `url`, such as `https://api.anthropic.com/v1`.
    ///
    /// A bad URL or setting is the first request's error, as is a format other than OpenAI's,
    /// Anthropic's, Gemini's, Ollama's or llama.cpp's.
    pub fn new(format: Format, url: impl Into<String>, model: impl Into<String>) -> Self {
        Self {
            format,
            url: url.into(),
            settings: Settings {
                model: model.into(),
                stream: true,
                max_tokens: None,
                temperature: None,
                others: Vec::new(),
            },
            key: None,
            headers: Vec::new(),
            timeout: Duration::from_secs(600),
            limits: Limits {
                idle: Duration::from_secs(300),
                bytes: 64 << 20,
            },
            retries: 2,
            max_wait: Duration::from_secs(60),
            on_retry: None,
            client: Arc::default(),
        }
    }

    /// The API key, which goes in the API's own header and is kept out of errors. A blank one is no key.
    #[must_use]
    pub fn key(mut self, key: impl AsRef<str>) -> Self {
        self.key = Some(key.as_ref().trim().to_owned()).filter(|key| !key.is_empty());
        self
    }

    /// Sets a header of every request. Its value is kept out of errors, as the key is.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// The most tokens in one reply. By default only Anthropic, which requires it, is sent one: 4,096.
    #[must_use]
    pub fn max_tokens(mut self, tokens: u32) -> Self {
        self.settings.max_tokens = Some(tokens);
        self
    }

    /// The sampling temperature. By default none is sent, as some models refuse any.
    #[must_use]
    pub fn temperature(mut self, temperature: f64) -> Self {
        self.settings.temperature = Some(temperature);
        self
    }

    /// Sets any other field of the request's body. An object is merged with the one that is there,
    /// and null removes the field.
    #[must_use]
    pub fn setting(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.others.push((name.into(), value.into()));
        self
    }

    /// Whether the reply is asked for as a stream. Default: true.
    #[must_use]
    pub fn stream(mut self, stream: bool) -> Self {
        self.settings.stream = stream;
        self
    }

    /// How long one attempt may take, up to the reply's last byte. Default: ten minutes.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How long a response that has begun may stay silent. Default: five minutes.
    #[must_use]
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.limits.idle = timeout;
        self
    }

    /// The most bytes in one response, streamed or not. Default: 64 MiB.
    #[must_use]
    pub fn max_response_bytes(mut self, bytes: usize) -> Self {
        self.limits.bytes = bytes;
        self
    }

    /// How often a request is sent again when the server is busy or cannot be reached. Default: 2.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.retries = retries;
        self
    }

    /// The longest wait before a retry. A longer `Retry-After` is an error at once. Default: a minute.
    #[must_use]
    pub fn max_wait(mut self, wait: Duration) -> Self {
        self.max_wait = wait;
        self
    }

    /// Calls `report` before each retry, with the failure and the wait that follows.
    #[must_use]
    pub fn on_retry(
        mut self,
        report: impl Fn(&ModelError, Duration) + Send + Sync + 'static,
    ) -> Self {
        self.on_retry = Some(Arc::new(report));
        self
    }

    fn header_map(&self, api: Api) -> Result<HeaderMap, ModelError> {
        let mut map = HeaderMap::new();
        map.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        for (name, value) in api.headers(self.key.as_deref()).iter().chain(&self.headers) {
            // The name is not quoted either, since a whole header may have been given in its place.
            let name = HeaderName::try_from(name).map_err(|_| {
                ModelError::new("a header's name may hold only letters, digits and hyphens")
            })?;
            let value = Some(value.trim()).filter(|value| value.is_ascii());
            let Some(Ok(mut value)) = value.map(HeaderValue::from_str) else {
                return Err(ModelError::new(format!(
                    "the key or value for the header {name} holds a line break or is not ASCII; copy it again"
                )));
            };
            value.set_sensitive(true);
            map.insert(name, value);
        }
        Ok(map)
    }

    /// Sends the request until a response begins that is not a failure.
    async fn begin(
        &self,
        api: Api,
        reader: &Reader,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<reqwest::Response, ModelError> {
        let mut retried = 0;
        loop {
            let (error, may_pass) = match request().timeout(self.timeout).send().await {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => {
                    let status = response.status().as_u16();
                    let wait = retry::retry_after(response.headers(), SystemTime::now());
                    let what = api.describe_status(status, wait);
                    let error = reader.failure(&what, response).await.with_status(status);
                    let error = wait.into_iter().fold(error, ModelError::with_retry_after);
                    (error, retry::is_busy(status))
                }
                // A second attempt would double the time that the caller has allowed.
                Err(error) if error.is_timeout() => return Err(body::timed_out()),
                Err(error) => {
                    let unreached = ModelError::new("the model's server could not be reached");
                    (unreached.with_source(error.without_url()), true)
                }
            };
            let backoff = || retry::backoff(retried).min(self.max_wait);
            let wait = error.retry_after().unwrap_or_else(backoff);
            if !may_pass || retried == self.retries || wait > self.max_wait {
                return Err(error);
            }
            if let Some(report) = &self.on_retry {
                report(&error, wait);
            }
            tokio::time::sleep(wait).await;
            retried += 1;
        }
    }
}

impl Model for Http {
    async fn send(&self, request: Value) -> Result<Response, ModelError> {
        let api = Api::of(self.format)?;
        let url = api.url(&self.url, &self.settings)?;
        let (headers, body) = (self.header_map(api)?, api.body(request, &self.settings)?);
        tokio::runtime::Handle::try_current()
            .map_err(|_| ModelError::new("Http needs tokio; run the chat in a tokio runtime"))?;
        let client = self.client.get_or_init(|| client::build(&url));
        let client = client.as_ref().map_err(ModelError::new)?;

        let given = self.headers.iter().map(|(_, value)| value);
        let reader = Reader {
            limits: self.limits,
            secrets: Secrets::new(self.key.iter().chain(given), &url),
        };
        let post = || (client.post(url.clone()).headers(headers.clone())).body(body.clone());
        let response = self.begin(api, &reader, post).await?;
        let is_lines = self.settings.stream && api == Api::Ollama;
        reader.read(response, is_lines).await
    }
}

/// Shows neither the key, nor the headers and the URL, which may hold one.
impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Http").field("format", &self.format))
            .field("model", &self.settings.model)
            .finish_non_exhaustive()
    }
}
