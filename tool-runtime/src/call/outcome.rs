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

/// How a call ended: with the tool's result, with an error, or waiting for human approval.
///
/// In every case, [`text`](Self::text) is what to send to the model. The other methods are for your program.
///
/// ```
/// use tool_runtime::{ErrorKind, Registry, serde_json::json, tool, tools};
///
/// /// List the free rooms.
/// #[tool(read_only)]
/// fn list_rooms() -> Vec<&'static str> {
///     vec!["attic", "cellar"]
/// }
///
/// # pollster::block_on(async {
/// let registry = Registry::new(tools![list_rooms])?;
/// let outcome = registry.call(&(), "list_rooms", "{}").await;
/// assert_eq!(outcome.text(), r#"["attic","cellar"]"#);
/// assert_eq!(outcome.json(), Some(&json!(["attic", "cellar"])));
///
/// let outcome = registry.call(&(), "list_room", "{}").await;
/// assert_eq!(outcome.error().unwrap().kind(), ErrorKind::UnknownTool);
/// assert!(outcome.text().contains(r#"Did you mean "list_rooms"?"#));
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
///
/// It serializes to a versioned form for storage, which leaves out an error's cause, the repairs and any [`Pending`].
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

    /// Makes the outcome of a call that your application has decided not to run.
    ///
    /// Model APIs require an answer to every call, so send this one in place of a result.
    ///
    /// ```
    /// # use tool_runtime::{Call, Outcome, ToolError};
    /// let call = Call::new("search", "{}").with_id("call_1");
    /// let outcome = Outcome::refused(&call, ToolError::rate_limited("Today's searches are used up."));
    /// assert!(outcome.is_error());
    /// assert_eq!(outcome.call_id(), Some("call_1"));
    /// ```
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

    /// The text to send to the model: the result, or the error and what to do next.
    ///
    /// A string result is given as it is, `()` as `Done.`, and any other value as compact JSON. If the result is empty,
    /// truncated or replayed, a line after it says so.
    pub fn text(&self) -> &str {
        self.extras
            .as_ref()
            .and_then(|extras| extras.text.as_deref())
            .unwrap_or_else(|| self.result.as_ref().map_or("", Body::own_text))
    }

    /// The result as a JSON value, for your program.
    ///
    /// It is `None` for an error, for `()`, and for an [`Output`](crate::Output) that has no JSON. It is also `None`
    /// for a value that was too long, and could not be truncated in a way that fits its output schema.
    pub fn json(&self) -> Option<&Value> {
        let read = || match self.result.as_ref().ok()?.value()? {
            Body::Text(text) => Some(text.as_str().into()),
            Body::Json(json) => serde_json::from_str(json).ok(),
            _ => None,
        };
        self.json.get_or_init(|| read().map(Box::new)).as_deref()
    }

    /// The same as [`text`](Self::text), but as a list of parts, for an API that takes images, audio or resources.
    ///
    /// [`Content`] has an example.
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

    /// The result's `_meta`, if it has any. It is for your program: never show it to the model.
    pub fn meta(&self) -> Option<&Map<String, Value>> {
        self.composite()?.meta.as_ref()
    }

    /// Whether the call failed, was refused, or is waiting for approval.
    pub fn is_error(&self) -> bool {
        self.result.is_err()
    }

    /// The failure, with its hidden cause as the [`source`](std::error::Error::source).
    pub fn error(&self) -> Option<&ToolError> {
        self.result.as_ref().err()
    }

    /// The request for approval, if the call is waiting for one. It holds a secret token: never show it to the model.
    ///
    /// [`Pending`] has an example.
    pub fn pending(&self) -> Option<&Pending> {
        self.extras.as_ref()?.pending.as_ref()
    }

    /// Whether the tool did not run, and this is the stored result of an earlier call. That happens with `once` and
    /// with [`Call::with_key`].
    pub fn is_replay(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.replayed)
    }

    /// Whether the text, the JSON or an error's message was truncated to fit
    /// [`max_output`](crate::RegistryBuilder::max_output).
    ///
    /// Check it before you follow a page's cursor. A truncated page keeps its cursor, which would skip the missing
    /// items.
    pub fn is_cut(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.cut)
    }

    /// The mistakes in the arguments that were repaired.
    pub fn repairs(&self) -> &[Repair] {
        self.extras.as_ref().map_or(&[], |extras| &extras.repairs)
    }

    /// The tool's name, as it was called. It is empty if [`resume`](crate::Registry::resume) did not find its token.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The id from [`Call::with_id`].
    pub fn call_id(&self) -> Option<&str> {
        self.call_id.as_deref()
    }

    /// Replaces the whole result or error with `value`, as from [`Hook::after`](crate::Hook::after).
    ///
    /// Any parts and `_meta` are dropped. The value is not validated, so keep it within the tool's output schema. A
    /// result that was truncated or replayed still says so.
    ///
    /// ```
    /// # use tool_runtime::{Registry, serde_json::json, tool, tools};
    /// # /// List the free rooms.
    /// # #[tool(read_only)] fn list_rooms() -> Vec<&'static str> { vec!["attic", "cellar"] }
    /// # pollster::block_on(async {
    /// # let registry = Registry::new(tools![list_rooms])?;
    /// let mut outcome = registry.call(&(), "list_rooms", "{}").await;
    /// outcome.set_json(&json!(["attic"]));
    /// assert_eq!(outcome.text(), r#"["attic"]"#);
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn set_json(&mut self, value: &Value) {
        let mut notes = std::mem::take(&mut self.extras().notes);
        notes.retain(|note| !matches!(note, Note::Empty(_)));
        self.replace(Ok(Body::from_json(value.to_string())), notes);
    }

    /// Passes each piece of text that the tool gave through `rewrite`, as to remove a secret in
    /// [`Hook::after`](crate::Hook::after).
    ///
    /// That covers a text result, each string value (not key) of the JSON and `_meta`, the texts, URIs and names of an
    /// [`Output`](crate::Output), and an error's message, hint, suggestions and problems. The JSON's structure, binary
    /// data and the lines that the runtime adds stay as they are.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// /// Read the settings.
    /// #[tool(read_only)]
    /// fn read_settings() -> Vec<&'static str> {
    ///     vec!["region=north", "key=s3cret"]
    /// }
    ///
    /// # pollster::block_on(async {
    /// let mut outcome = Registry::new(tools![read_settings])?.call(&(), "read_settings", "{}").await;
    /// outcome.redact(|text| text.replace("s3cret", "***"));
    /// assert_eq!(outcome.text(), r#"["region=north","key=***"]"#);
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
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

    /// Adds a line that tells the model that a person changed the call's arguments to these.
    ///
    /// [`Decision::Edit`](crate::Decision::Edit) does this by itself. Use it if your application applies an edit in
    /// another way.
    pub fn mark_edited(&mut self, arguments: &Value) {
        let text = format!("The user changed this call's arguments to {arguments}");
        let mut notes = self.notes().to_vec();
        notes.retain(|note| note.text() != text);
        self.refresh([notes, vec![Note::Text(text)]].concat());
    }

    /// Replaces the result or error with `error`, as from [`Hook::after`](crate::Hook::after).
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
