use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::{Repair, ToolError};

/// How a call ended. Every failure that a model can cause is an outcome, never a panic or an `Err`.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub(crate) tool: String,
    pub(crate) call_id: Option<Arc<str>>,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) shown: Shown,
    pub(crate) error: Option<ToolError>,
}

/// What the model gets.
#[derive(Debug, Clone)]
pub(crate) struct Shown {
    pub(crate) text: String,
    /// Left unset where `text` is the value's JSON, until somebody asks.
    pub(crate) json: OnceLock<Option<Value>>,
}

impl Shown {
    pub(crate) fn new(text: String, json: Option<Value>) -> Self {
        Self {
            text,
            json: json.into(),
        }
    }
}

impl Outcome {
    /// What the model reads: the result, or the error and what to do next.
    pub fn text(&self) -> &str {
        &self.shown.text
    }

    /// The result as a value that fits the output schema. `None` for an error, and for `()`.
    pub fn json(&self) -> Option<&Value> {
        self.shown
            .json
            .get_or_init(|| serde_json::from_str(&self.shown.text).ok())
            .as_ref()
    }

    /// Whether the call failed or was refused.
    pub fn is_error(&self) -> bool {
        self.error.is_some()
    }

    /// The failure, with its hidden cause as the [`source`](std::error::Error::source).
    pub fn error(&self) -> Option<&ToolError> {
        self.error.as_ref()
    }

    /// The slips in the arguments that were put right.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// The tool's name, as it was called.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The id from [`Call::with_id`](crate::Call::with_id).
    pub fn call_id(&self) -> Option<&str> {
        self.call_id.as_deref()
    }
}
