use std::time::Duration;

use serde_json::{Value, json};

use super::question::Handler;
use super::secrets::Secrets;

/// What holds for every connection of one client.
pub(super) struct Settings {
    pub(super) timeout: Duration,
    pub(super) max_duration: Duration,
    pub(super) max_bytes: usize,
    pub(super) on_question: Option<Handler>,
    pub(super) name: String,
    pub(super) secrets: Secrets,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(60),
            max_duration: Duration::from_secs(30 * 60),
            max_bytes: 64 << 20,
            on_question: None,
            name: env!("CARGO_PKG_NAME").to_owned(),
            secrets: Secrets::default(),
        }
    }
}

impl Settings {
    pub(super) fn client_info(&self) -> Value {
        json!({"name": self.name, "version": env!("CARGO_PKG_VERSION")})
    }

    pub(super) fn capabilities(&self) -> Value {
        match self.on_question {
            Some(_) => json!({"elicitation": {"form": {}}}),
            None => json!({}),
        }
    }
}
