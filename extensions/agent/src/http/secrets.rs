//! Keeps keys out of what a server says about a failure, since servers quote the request.

use reqwest::Url;
use serde_json::Value;
use tool_runtime::escape_hidden;

/// Local servers take any word as a key. Hiding a shorter one than this would only garble the text.
const MIN_SECRET_LEN: usize = 8;
const MAX_QUOTE: usize = 400;

#[derive(Clone)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    /// The words of the key and the headers, and whatever in the URL may be a key.
    pub(super) fn new<'a>(values: impl Iterator<Item = &'a String>, url: &'a Url) -> Self {
        let sent = url.query().into_iter().flat_map(|query| query.split('&'));
        let sent = sent.filter_map(|pair| Some(pair.split_once('=')?.1));
        let words = values.flat_map(|value| value.split_whitespace());
        let mut secrets: Vec<_> = (words.chain(sent).chain(url.password()))
            .map(str::to_owned)
            .chain(url.query_pairs().map(|(_, value)| value.into_owned()))
            .filter(|secret| secret.len() >= MIN_SECRET_LEN)
            .collect();
        // One may be a part of another, which would then be hidden only in part.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    /// The start of a body, on one line. Keys go first, since the cut could split one.
    pub(super) fn quote(&self, body: &[u8]) -> String {
        let text = match serde_json::from_slice::<Value>(body) {
            Ok(json) => match json["error"]["message"].as_str().or(json["error"].as_str()) {
                Some(message) => message.to_owned(),
                None => json.to_string(),
            },
            Err(_) => String::from_utf8_lossy(body).into_owned(),
        };
        let start = format!("{:.MAX_QUOTE$}", self.hide(text));
        let words: Vec<_> = start.split_whitespace().collect();
        escape_hidden(&words.join(" "))
    }

    /// Some servers report a failure under status 200. What a model says is left as it is.
    pub(super) fn hide_in_error(&self, json: &mut Value) {
        let body = json.get(0).unwrap_or(json);
        let has_error = [&body["error"], &body["response"]["error"]].map(|error| !error.is_null());
        let has_message = ["message", "Message", "detail"].map(|name| body[name].is_string());
        if has_error.contains(&true) || has_message.contains(&true) {
            self.hide_in(json);
        }
    }

    fn hide_in(&self, json: &mut Value) {
        match json {
            Value::String(text) => *text = self.hide(std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(fields) => fields.values_mut().for_each(|item| self.hide_in(item)),
            _ => {}
        }
    }

    fn hide(&self, text: String) -> String {
        (self.0.iter()).fold(text, |text, secret| text.replace(secret, "[key]"))
    }
}
