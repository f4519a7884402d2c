//! The model at the endpoint that the user names.

use serde_json::Value;
use tool_agent::{Format, Http};

pub(crate) fn model(url: &str, name: &str) -> Http {
    Http::new(Format::OpenAiChat, url, name)
        .key(std::env::var("OPENAI_API_KEY").unwrap_or_default())
        // The shop shows no counts of tokens, and some servers refuse a request for them.
        .setting("stream_options", Value::Null)
}
