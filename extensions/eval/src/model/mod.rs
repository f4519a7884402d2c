//! A model's API, and its settings.

mod http;
mod messages;

use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};
use tool_providers::{Calling, Format, Wire, WireError};
use tool_runtime::Declaration;

/// A model behind an HTTP API. There is no default host: requests go only to the URL that is given,
/// and redirects are not followed.
///
/// ```
/// use tool_eval::{Calling, Endpoint};
///
/// let endpoint = Endpoint::openai("http://localhost:11434/v1", "model-name")
///     .temperature(0.0)
///     .max_tokens(256)
///     .calling(Calling::NativeOrText);
/// ```
#[derive(Clone)]
pub struct Endpoint {
    api: Api,
    url: String,
    pub(crate) model: String,
    key: Option<String>,
    temperature: Option<f64>,
    max_tokens: u32,
    token_field: &'static str,
    timeout: Duration,
    retries: u32,
    pub(crate) calling: Calling,
}

#[derive(Debug, Clone, Copy)]
enum Api {
    OpenAi,
    Anthropic,
}

/// Local servers take any word as a key. Redacting a shorter one than this would only garble the text.
const MIN_SECRET_LEN: usize = 8;

impl Endpoint {
    /// An OpenAI-compatible API. `/chat/completions` is added to `base_url`, which usually ends in `/v1`.
    pub fn openai(base_url: &str, model: impl Into<String>) -> Self {
        Self::new(Api::OpenAi, base_url, "chat/completions", model.into())
    }

    /// Anthropic's Messages API. `/messages` is added to `base_url`, which usually ends in `/v1`.
    pub fn anthropic(base_url: &str, model: impl Into<String>) -> Self {
        Self::new(Api::Anthropic, base_url, "messages", model.into())
    }

    fn new(api: Api, base_url: &str, path: &str, model: String) -> Self {
        let (base, query) = base_url.split_at(base_url.find('?').unwrap_or(base_url.len()));
        Self {
            api,
            url: format!("{}/{path}{query}", base.trim_end_matches('/')),
            model,
            key: None,
            temperature: None,
            max_tokens: 1024,
            token_field: "max_tokens",
            timeout: Duration::from_secs(300),
            retries: 5,
            calling: Calling::Native,
        }
    }

    /// The API key. It is sent in a header, and is taken out of traces and errors.
    #[must_use]
    pub fn key(mut self, key: &str) -> Self {
        self.key = Some(key.trim().to_owned()).filter(|key| !key.is_empty());
        self
    }

    /// The sampling temperature. By default none is sent, as some models refuse any.
    #[must_use]
    pub fn temperature(mut self, temperature: f64) -> Self {
        self.temperature = Some(temperature);
        self
    }

    /// The most tokens in one reply. Default: 1,024.
    #[must_use]
    pub fn max_tokens(mut self, tokens: u32) -> Self {
        self.max_tokens = tokens;
        self
    }

    /// As [`max_tokens`](Self::max_tokens), under the name that OpenAI's reasoning models require.
    #[must_use]
    pub fn max_completion_tokens(mut self, tokens: u32) -> Self {
        if matches!(self.api, Api::OpenAi) {
            self.token_field = "max_completion_tokens";
        }
        self.max_tokens(tokens)
    }

    /// How long one request may take. Default: five minutes.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How often a request is sent again when the endpoint is busy. Default: 5.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.retries = retries;
        self
    }

    /// How the tools are offered, and whether calls that the model writes as text count. By default
    /// only the API's own calls do.
    #[must_use]
    pub fn calling(mut self, calling: Calling) -> Self {
        self.calling = calling;
        self
    }

    pub(crate) fn wire(&self, tools: &[Declaration]) -> Result<Wire, WireError> {
        Wire::builder(self.format(), tools)
            .calling(self.calling)
            .build()
    }

    pub(crate) fn format(&self) -> Format {
        match self.api {
            Api::OpenAi => Format::OpenAiChat,
            Api::Anthropic => Format::Anthropic,
        }
    }

    /// The settings that change the replies. The URL is left out, since a port may change.
    pub(crate) fn settings(&self) -> Value {
        let format = self.format().to_string();
        let mut settings = vec![
            json!(format),
            json!(self.model),
            json!(self.temperature),
            json!(self.max_tokens),
        ];
        // The default adds nothing, so that traces from before there was a choice are still reused.
        if self.calling != Calling::Native {
            settings.push(json!(format!("{:?}", self.calling)));
        }
        settings.into()
    }

    /// The same model, with room for a long reply.
    pub(crate) fn for_long_reply(&self) -> Self {
        self.clone().max_tokens(self.max_tokens.max(4096))
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        match &self.key {
            Some(key) if key.len() >= MIN_SECRET_LEN => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }

    pub(crate) fn redact_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_json(item)),
            Value::Object(map) => {
                for (name, mut item) in std::mem::take(map) {
                    self.redact_json(&mut item);
                    map.insert(self.redact(&name), item);
                }
            }
            _ => {}
        }
    }
}

/// Shows neither the key nor the URL, which may hold one.
impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Endpoint").field("api", &self.api))
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}
