//! Where each API wants the model's name, the key and the settings.

use std::time::Duration;

use reqwest::Url;
use serde_json::{Map, Value, json};
use tool_providers::Format;

use crate::model::ModelError;

const ANTHROPIC_MAX_TOKENS: u32 = 4096;

#[derive(Clone)]
pub(super) struct Settings {
    pub(super) model: String,
    pub(super) stream: bool,
    pub(super) max_tokens: Option<u32>,
    pub(super) temperature: Option<f64>,
    pub(super) others: Vec<(String, Value)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Api {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

impl Api {
    pub(super) fn of(format: Format) -> Result<Self, ModelError> {
        match format {
            Format::OpenAiChat | Format::OpenAiChatStrict | Format::LlamaCpp => Ok(Self::Chat),
            Format::OpenAiResponses | Format::OpenAiResponsesStrict => Ok(Self::Responses),
            Format::Anthropic | Format::AnthropicStrict => Ok(Self::Anthropic),
            Format::Gemini => Ok(Self::Gemini),
            Format::Ollama => Ok(Self::Ollama),
            _ => Err(ModelError::new(format!(
                "Http cannot send requests in {format}; implement Model with that API's own client"
            ))),
        }
    }

    pub(super) fn url(self, base: &str, settings: &Settings) -> Result<Url, ModelError> {
        let mut url = (Url::parse(base).ok())
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                ModelError::new("the model's URL must be a whole one, with http:// or https://")
            })?;
        let model = settings.model.trim_start_matches("models/");
        let (folder, last) = match self {
            Self::Chat => ("/chat", "completions".to_owned()),
            Self::Responses => ("", "responses".to_owned()),
            Self::Anthropic => ("", "messages".to_owned()),
            Self::Gemini if settings.stream => {
                url.query_pairs_mut().append_pair("alt", "sse");
                ("/models", format!("{model}:streamGenerateContent"))
            }
            Self::Gemini => ("/models", format!("{model}:generateContent")),
            Self::Ollama => ("/api", "chat".to_owned()),
        };
        // People paste the endpoint's whole URL, or a part of it, as often as its base.
        let path = url.path().trim_end_matches('/');
        let path = (path.strip_suffix(&format!("{folder}/{last}")))
            .or_else(|| path.strip_suffix(folder))
            .unwrap_or(path);
        url.set_path(&format!("{path}{folder}"));
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().push(&last);
        }
        Ok(url)
    }

    pub(super) fn headers(self, key: Option<&str>) -> Vec<(String, String)> {
        let key = key.map(|key| match self {
            Self::Anthropic => ("x-api-key".into(), key.into()),
            Self::Gemini => ("x-goog-api-key".into(), key.into()),
            _ => ("authorization".into(), format!("Bearer {key}")),
        });
        let version = ("anthropic-version".into(), "2023-06-01".into());
        (key.into_iter())
            .chain((self == Self::Anthropic).then_some(version))
            .collect()
    }

    pub(super) fn body(self, request: Value, settings: &Settings) -> Result<String, ModelError> {
        let Value::Object(mut body) = request else {
            return Err(ModelError::new("a request must be a JSON object"));
        };
        let (tokens, temperature) = (settings.max_tokens, settings.temperature);
        if temperature.is_some_and(|temperature| !temperature.is_finite()) {
            return Err(ModelError::new("the temperature must be a finite number"));
        }
        let own = match self {
            Self::Chat => {
                // Without this, a stream does not say how many tokens it used.
                let usage = settings.stream.then(|| json!({"include_usage": true}));
                json!({"max_tokens": tokens, "temperature": temperature, "stream_options": usage})
            }
            Self::Responses => json!({"max_output_tokens": tokens, "temperature": temperature}),
            Self::Anthropic => {
                body.entry("max_tokens")
                    .or_insert(ANTHROPIC_MAX_TOKENS.into());
                json!({"max_tokens": tokens, "temperature": temperature})
            }
            Self::Gemini => {
                json!({"generationConfig": {"maxOutputTokens": tokens, "temperature": temperature}})
            }
            Self::Ollama => json!({"options": {"num_predict": tokens, "temperature": temperature}}),
        };
        if self != Self::Gemini {
            body.insert("model".into(), settings.model.as_str().into());
            body.insert("stream".into(), settings.stream.into());
        }
        let own = without_unset(own).unwrap_or_default();
        let others = settings.others.iter().map(|(name, value)| (name, value));
        merge(&mut body, own.as_object().into_iter().flatten());
        merge(&mut body, others);
        Ok(Value::Object(body).to_string())
    }

    /// What a failed response's status means, and what to do about it.
    pub(super) fn describe_status(self, status: u16, wait: Option<Duration>) -> String {
        let ending = match self {
            Self::Gemini => "usually ends in /v1beta",
            Self::Ollama => "usually has no path",
            _ => "usually ends in /v1",
        };
        let advice = match (status, wait) {
            (300..=399, _) => " (redirects are not followed; give the final URL)".into(),
            (401 | 403, _) => " (check the key)".into(),
            (404, _) => format!(" (check the model's name, and the URL, which {ending})"),
            (_, Some(wait)) => format!(" (try again in {} s)", wait.as_secs_f64().ceil()),
            _ => String::new(),
        };
        format!("the model's server answered HTTP {status}{advice}")
    }
}

/// The value without its nulls, and without the objects that held nothing else.
fn without_unset(value: Value) -> Option<Value> {
    let Value::Object(fields) = value else {
        return Some(value).filter(|value| !value.is_null());
    };
    let fields = fields.into_iter();
    let set = fields.filter_map(|(name, value)| Some((name, without_unset(value)?)));
    Some(Value::Object(set.collect())).filter(|set| *set != json!({}))
}

/// Applies a JSON merge patch.
fn merge<'a>(
    target: &mut Map<String, Value>,
    patch: impl IntoIterator<Item = (&'a String, &'a Value)>,
) {
    for (name, value) in patch {
        match (target.get_mut(name), value) {
            (_, Value::Null) => target.retain(|kept, _| kept != name),
            (Some(Value::Object(inner)), Value::Object(fields)) => merge(inner, fields),
            _ => drop(target.insert(name.clone(), value.clone())),
        }
    }
}
