use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::note::Note;
use super::options::CallOptions;
use super::pending::Pending;
use super::repair::Repair;
use super::request::Call;
use crate::error::{Parts, Stage, ToolError};
use crate::result::{Body, Composite, Content, Image};

/// How a call ended. Every failure that a model can cause is an outcome, never a panic or an `Err`.
///
/// It serializes to a versioned form for storage, without an error's cause, the repairs or a `Pending`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Saved", try_from = "Saved")]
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
    notes: Vec<Note>,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) pending: Option<Pending>,
    pub(crate) replayed: bool,
    pub(crate) cut: bool,
}

/// Part of the stored format.
#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    tool: String,
    call_id: Option<String>,
    result: Result<Body, Box<Parts>>,
    notes: Vec<String>,
    replayed: bool,
    cut: bool,
}

impl From<Outcome> for Saved {
    fn from(outcome: Outcome) -> Self {
        Self {
            version: 1,
            call_id: outcome.call_id().map(str::to_owned),
            notes: Vec::from_iter(outcome.notes().iter().map(|note| note.text().into())),
            replayed: outcome.is_replay(),
            cut: outcome.is_cut(),
            tool: outcome.tool.into(),
            result: outcome.result.map_err(|error| error.0),
        }
    }
}

impl TryFrom<Saved> for Outcome {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        if saved.version != 1 {
            return Err("this outcome was saved in a format that this release does not read");
        }
        let result = saved.result.map_err(ToolError);
        let mut outcome = Self::new(saved.tool.into(), &CallOptions::NONE, result);
        outcome.call_id = saved.call_id.map(Into::into);
        (outcome.extras().replayed, outcome.extras().cut) = (saved.replayed, saved.cut);
        outcome.refresh(saved.notes.into_iter().map(Note::Text).collect());
        Ok(outcome)
    }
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
        if matches!(
            outcome.result,
            Err(_) | Ok(Body::Parts(_) | Body::Composite(_))
        ) {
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

    fn notes(&self) -> &[Note] {
        self.extras.as_ref().map_or(&[], |extras| &extras.notes)
    }

    fn composite(&self) -> Option<&Composite> {
        match &self.result {
            Ok(Body::Composite(composite)) => Some(composite),
            _ => None,
        }
    }

    /// Brings the text and the JSON up to date with `result`.
    pub(crate) fn refresh(&mut self, notes: Vec<Note>) {
        let mut text = match &self.result {
            Err(error) => Some(error.to_string()),
            Ok(body @ (Body::Parts(_) | Body::Composite(_))) => {
                let value = self.composite().and_then(Composite::shown_value);
                let parts = body.parts().iter().map(Content::to_string);
                let lines: Vec<_> = value.map(str::to_owned).into_iter().chain(parts).collect();
                Some(lines.join("\n"))
            }
            Ok(body) => (!notes.is_empty()).then(|| body.own_text().to_owned()),
        };
        if let Some(text) = &mut text {
            for note in &notes {
                text.push_str(if text.is_empty() { "" } else { "\n" });
                text.push_str(note.text());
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
    /// [`Output`](crate::Output) that has no JSON, and a value that could only be cut as text.
    pub fn json(&self) -> Option<&Value> {
        let read = || match self.result.as_ref().ok()?.value()? {
            Body::Text(text) => Some(text.as_str().into()),
            Body::Json(json) => serde_json::from_str(json).ok(),
            _ => None,
        };
        self.json.get_or_init(|| read().map(Box::new)).as_deref()
    }

    /// The same as [`text`](Self::text), in parts, with media and resources in their places.
    pub fn content(&self) -> Cow<'_, [Content]> {
        let Ok(body @ (Body::Parts(_) | Body::Composite(_))) = &self.result else {
            return vec![Content::Text(self.text().to_owned())].into();
        };
        let mut content = Cow::Borrowed(body.parts());
        if let Some(value) = self.composite().and_then(Composite::shown_value) {
            content.to_mut().insert(0, Content::Text(value.to_owned()));
        }
        if !self.notes().is_empty() {
            let notes: Vec<_> = self.notes().iter().map(Note::text).collect();
            content.to_mut().push(Content::Text(notes.join("\n")));
        }
        content
    }

    /// The result's images, which [`text`](Self::text) only mentions.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let parts = self.result.as_ref().map_or(&[][..], Body::parts);
        parts.iter().filter_map(|part| match part {
            Content::Image(image) => Some(image),
            _ => None,
        })
    }

    /// The result's `_meta`, if it has any. It is for the host: never show it to the model.
    pub fn meta(&self) -> Option<&Map<String, Value>> {
        self.composite()?.meta.as_ref()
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

    /// Whether the cap removed anything, from the text, the JSON or an error's message.
    ///
    /// A page that was cut keeps its cursor, and following that would skip the missing items.
    pub fn is_cut(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.cut)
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

    /// Replaces the whole result, with any parts and `_meta`. It should still fit the output schema.
    /// A result that was cut or replayed still says so.
    pub fn set_json(&mut self, value: &Value) {
        let mut notes = std::mem::take(&mut self.extras().notes);
        notes.retain(|note| !matches!(note, Note::Empty(_)));
        self.replace(Ok(Body::from_json(value.to_string())), notes);
    }

    /// Rewrites every piece of text that the tool gave: a text result, each string value (not key) of
    /// its JSON and `_meta`, the texts, URIs and names of an [`Output`](crate::Output), or an error's
    /// message, hint and suggestions. The shape, binary data and the runtime's remarks stay as they are.
    pub fn redact(&mut self, mut rewrite: impl FnMut(&str) -> String) {
        let mut apply = |text: &mut String| *text = rewrite(text);
        match &mut self.result {
            Ok(body) => body.rewrite(&mut apply),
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
        self.refresh(self.notes().to_vec());
    }

    /// Tells the model that a person replaced its arguments with these, as a resumed edit does.
    pub fn mark_edited(&mut self, arguments: &Value) {
        let text = format!("The user changed this call's arguments to {arguments}");
        let mut notes = self.notes().to_vec();
        notes.retain(|note| note.text() != text);
        self.refresh([notes, vec![Note::Text(text)]].concat());
    }

    /// Replaces the result, or the failure, with `error`.
    pub fn set_error(&mut self, error: ToolError) {
        self.replace(Err(error), Vec::new());
    }

    fn replace(&mut self, result: Result<Body, ToolError>, notes: Vec<Note>) {
        // A replacement of the same kind is usually an edit of what the cap left.
        self.extras().cut &= self.result.is_ok() == result.is_ok();
        self.result = result;
        self.extras().pending = None;
        self.refresh(notes);
    }
}
