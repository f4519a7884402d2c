use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tool_schema::json::rewrite_strings;

use super::options::CallOptions;
use super::pending::Pending;
use super::repair::Repair;
use super::request::Call;
use crate::error::{Stage, ToolError};
use crate::result::{Body, Content, Image};

/// How a call ended. Every failure that a model can cause is an outcome, never a panic or an `Err`.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// Borrowed where it is a function's own name, which saves each call an allocation.
    tool: Cow<'static, str>,
    call_id: Option<Arc<str>>,
    pub(crate) result: Result<Body, ToolError>,
    json: OnceLock<Option<Box<Value>>>,
    extras: Option<Box<Extras>>,
}

/// What most outcomes lack. It is kept apart so that they are quick to make and to move.
#[derive(Debug, Clone, Default)]
pub(crate) struct Extras {
    /// What the model reads, where that is not just the body's own text.
    text: Option<String>,
    /// The runtime's remarks, which follow the value.
    notes: Vec<String>,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) pending: Option<Pending>,
    pub(crate) replayed: bool,
}

impl Outcome {
    pub(crate) fn new(
        tool: Cow<'static, str>,
        options: &CallOptions,
        result: Result<Body, ToolError>,
    ) -> Self {
        let mut outcome = Self {
            tool,
            call_id: options.id.clone(),
            result,
            json: OnceLock::new(),
            extras: None,
        };
        if matches!(outcome.result, Err(_) | Ok(Body::Parts(_))) {
            outcome.refresh(Vec::new());
        }
        outcome
    }

    /// The answer to a call that the host will not run. Every call must get one.
    pub fn refused(call: &Call, error: ToolError) -> Self {
        Self::refusal(call.tool(), &call.options, error.at(Stage::NotRun))
    }

    pub(crate) fn refusal(tool: &str, options: &CallOptions, error: ToolError) -> Self {
        Self::new(tool.to_owned().into(), options, Err(error))
    }

    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    fn notes(&self) -> &[String] {
        self.extras.as_ref().map_or(&[], |extras| &extras.notes)
    }

    /// Brings the text and the JSON up to date with `result`.
    pub(crate) fn refresh(&mut self, notes: Vec<String>) {
        let mut text = match &self.result {
            Err(error) => Some(error.to_string()),
            Ok(Body::Parts(parts)) => Some(
                parts
                    .iter()
                    .map(Content::as_text)
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            Ok(body) => (!notes.is_empty()).then(|| body.own_text().to_owned()),
        };
        if let Some(text) = &mut text {
            for note in &notes {
                text.push_str(if text.is_empty() { "" } else { "\n" });
                text.push_str(note);
            }
        }
        self.json = OnceLock::new();
        let extras = self.extras();
        (extras.text, extras.notes) = (text, notes);
    }

    /// What the model reads: the result, or the error and what to do next.
    pub fn text(&self) -> &str {
        self.extras
            .as_ref()
            .and_then(|extras| extras.text.as_deref())
            .unwrap_or_else(|| self.result.as_ref().map_or("", Body::own_text))
    }

    /// The result as a value that fits the output schema. `None` for an error, `()`, an
    /// [`Output`](crate::Output), and a value that could only be cut as text.
    pub fn json(&self) -> Option<&Value> {
        let read = || match &self.result {
            Ok(Body::Text(text)) => Some(text.as_str().into()),
            Ok(Body::Json(json)) => serde_json::from_str(json).ok(),
            _ => None,
        };
        self.json.get_or_init(|| read().map(Box::new)).as_deref()
    }

    /// The same as [`text`](Self::text), in parts, with images and resources in their places.
    pub fn content(&self) -> Cow<'_, [Content]> {
        match &self.result {
            Ok(Body::Parts(parts)) if self.notes().is_empty() => parts.into(),
            Ok(Body::Parts(parts)) => parts
                .iter()
                .cloned()
                .chain([Content::Text(self.notes().join("\n"))])
                .collect(),
            _ => vec![Content::Text(self.text().to_owned())].into(),
        }
    }

    /// The result's images, which [`text`](Self::text) only mentions.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let parts = if let Ok(Body::Parts(parts)) = &self.result {
            &parts[..]
        } else {
            &[]
        };
        parts.iter().filter_map(|part| {
            if let Content::Image(image) = part {
                Some(image)
            } else {
                None
            }
        })
    }

    /// Whether the call failed or was refused.
    pub fn is_error(&self) -> bool {
        self.result.is_err()
    }

    /// The failure, with its hidden cause as the [`source`](std::error::Error::source).
    pub fn error(&self) -> Option<&ToolError> {
        self.result.as_ref().err()
    }

    /// The call that waits for a person's decision. It is for the host: never show it to the model.
    pub fn pending(&self) -> Option<&Pending> {
        self.extras.as_ref()?.pending.as_ref()
    }

    /// Whether this is an earlier call's result, given again in place of a second run.
    pub fn is_replay(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.replayed)
    }

    /// The mistakes in the arguments that were repaired.
    pub fn repairs(&self) -> &[Repair] {
        self.extras.as_ref().map_or(&[], |extras| &extras.repairs)
    }

    /// The tool's name, as it was called. Empty for a `resume` whose token was not found.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The id from [`Call::with_id`].
    pub fn call_id(&self) -> Option<&str> {
        self.call_id.as_deref()
    }

    /// Replaces the result. It should still fit the output schema.
    pub fn set_json(&mut self, value: &Value) {
        self.replace(Ok(Body::from_json(value.to_string())));
    }

    /// Rewrites every piece of text that the model would read: a text result, each string value (not key) of a
    /// JSON result, the texts and URIs of an [`Output`](crate::Output), or an error's message, hint
    /// and suggestions. The shape stays as it is.
    pub fn redact(&mut self, mut rewrite: impl FnMut(&str) -> String) {
        let mut apply = |text: &mut String| *text = rewrite(text);
        match &mut self.result {
            Ok(Body::Unit) => {}
            Ok(Body::Text(text) | Body::Opaque(text)) => apply(text),
            Ok(Body::Json(text)) => *text = rewrite_strings(text, &mut apply),
            Ok(Body::Parts(parts)) => parts.iter_mut().for_each(|part| part.rewrite(&mut apply)),
            Err(error) => {
                let parts = &mut *error.0;
                let problems = parts
                    .problems
                    .iter_mut()
                    .map(|problem| &mut problem.message);
                let texts = parts
                    .message
                    .iter_mut()
                    .chain(&mut parts.hint)
                    .chain(&mut parts.did_you_mean);
                texts.chain(problems).for_each(apply);
            }
        }
        self.refresh(Vec::new());
    }

    /// Replaces the result, or the failure, with `error`.
    pub fn set_error(&mut self, error: ToolError) {
        self.replace(Err(error));
    }

    fn replace(&mut self, result: Result<Body, ToolError>) {
        self.result = result;
        self.extras().pending = None;
        self.refresh(Vec::new());
    }
}
