//! Each API's JSON for declarations, calls, streams and results.

mod anthropic;
mod bedrock;
mod chat;
mod chat_stream;
pub(crate) mod ending;
mod formats;
mod gemini;
mod history;
mod ids;
mod layout;
mod mcp;
mod ollama;
pub(crate) mod read;
mod responses;
mod select;

use std::borrow::Cow;
use std::fmt::Debug;

use serde_json::{Value, json};
use tool_runtime::{Content, Declaration, Outcome};

use self::ending::Ending;
use self::layout::CallLayout;
use crate::error::WireError;
use crate::event::EventSink;
use crate::lower::Lowering;
use crate::names::Charset;

const COMMON_IMAGES: &[&str] = &["image/png", "image/jpeg", "image/gif", "image/webp"];
const PDF: &str = "application/pdf";
const IMAGES_AND_PDF: &[&str] = &["image/png", "image/jpeg", "image/gif", "image/webp", PDF];

pub(crate) trait Api {
    /// What a tool's name may hold; `None` if names go as they are.
    fn charset(&self) -> Option<Charset> {
        Some(Charset {
            punctuation: "-",
            digit_first: false,
        })
    }

    fn max_tools(&self) -> usize {
        usize::MAX
    }

    /// The API's own tool that finds deferred ones.
    fn search_tool(&self) -> Option<Value> {
        None
    }

    /// How the `NotStrict` loss begins, when the strict steps refuse a tool.
    fn fallback_note(&self) -> &'static str {
        "sent without strict mode"
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value;

    fn wrap_tools(&self, tools: Vec<Value>) -> Value {
        tools.into()
    }

    /// `None` if the turn does not go back into a conversation.
    fn layout(&self) -> Option<&'static CallLayout> {
        None
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError>;

    /// The messages that follow the model's turn. There is at least one result.
    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value>;
}

/// Builds a whole response from chunks, each of which is an object.
pub(crate) trait StreamAccumulator: Debug + Send + Sync {
    /// Reports what the chunk adds to `events`.
    fn push(&mut self, chunk: &Value, events: &mut EventSink) -> Result<(), WireError>;

    /// `None` if the last event never came.
    fn finish(self: Box<Self>) -> Option<Value>;
}

/// A tool as the model will know it.
pub(crate) struct ToolSpec<'a> {
    pub(crate) declaration: &'a Declaration,
    pub(crate) name: &'a str,
    /// It is never blank, except on MCP.
    pub(crate) description: String,
    pub(crate) strict: bool,
}

/// What the model did in one response.
#[derive(Default)]
pub(crate) struct Turn<'r> {
    pub(crate) calls: Vec<RawCall<'r>>,
    /// The ids of calls to the application's other tools, which it answers itself.
    foreign_ids: Vec<Cow<'r, Value>>,
    /// The positions of the entries that must not go back into the conversation.
    dropped: Vec<usize>,
    pub(crate) text: String,
    /// The turn as the model wrote it.
    pub(crate) messages: Vec<Value>,
    pub(crate) ending: Ending<'r>,
    /// Whether the text is marked as a refusal, which OpenAI ends like any answer.
    pub(crate) declined: bool,
}

impl Turn<'_> {
    /// Whether it waits for results, from the registry or from the application.
    pub(crate) fn has_calls(&self) -> bool {
        !self.calls.is_empty() || !self.foreign_ids.is_empty()
    }
}

/// A call as the model wrote it, until its id and its name are mended.
pub(crate) struct RawCall<'r> {
    /// Its place in the list that the API's layout names.
    position: usize,
    /// Null where the API gave none.
    pub(crate) id: Cow<'r, Value>,
    pub(crate) name: Cow<'r, str>,
    /// The group of tools that it addresses, or empty.
    namespace: &'r str,
    pub(crate) arguments: &'r Value,
}

impl<'r> RawCall<'r> {
    /// Reads the `name` in `call`, and the arguments under the key `arguments`.
    fn new(
        position: usize,
        id: &'r Value,
        call: &'r Value,
        arguments: &str,
    ) -> Result<Self, WireError> {
        Ok(Self {
            position,
            id: Cow::Borrowed(id),
            name: read::string(&call["name"], "a call's name")?.into(),
            namespace: (call["namespace"].as_str()).unwrap_or(read::text(&call["toolset_name"])),
            arguments: &call[arguments],
        })
    }

    pub(crate) fn id_text(&self) -> Option<String> {
        match &*self.id {
            Value::Null => None,
            Value::String(id) => Some(id.clone()),
            id => Some(id.to_string()),
        }
    }
}

/// A call with its outcome, and the text to send for it.
pub(crate) struct ToolReply<'a> {
    pub(crate) call: RawCall<'a>,
    pub(crate) outcome: &'a Outcome,
    pub(crate) text: String,
    /// The tool list as it was sent.
    pub(crate) tools: &'a Value,
}

/// An image or a binary resource.
struct Media<'a> {
    mime_type: &'a str,
    base64: &'a str,
}

impl Media<'_> {
    fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.mime_type, self.base64)
    }
}

impl ToolReply<'_> {
    /// The media of a type that the API takes. Any other would fail the request, so the text only names it.
    fn media(&self, types: &[&str], mut write: impl FnMut(Media<'_>) -> Value) -> Vec<Value> {
        let content = self.outcome.content();
        let media = content.iter().filter_map(|part| {
            let (mime_type, base64) = match part {
                Content::Image(image) => (image.mime_type(), image.base64()),
                Content::Resource(resource) => (resource.mime_type()?, resource.base64()?),
                _ => return None,
            };
            (types.contains(&mime_type) && !base64.is_empty())
                .then(|| write(Media { mime_type, base64 }))
        });
        media.collect()
    }

    /// The bare text if there is no `media`, or else a list of a `text_type` part and the media.
    fn text_or_parts(&self, text_type: &str, media: Vec<Value>) -> Value {
        if media.is_empty() {
            return json!(self.text);
        }
        let text = json!({"type": text_type, "text": self.text});
        std::iter::once(text).chain(media).collect()
    }

    /// The text before images that are sent in a separate message from their result.
    fn caption(&self) -> String {
        let name = &self.call.name;
        match self.call.id_text() {
            Some(id) => format!("Images from the result of {name} ({id}), not from the user:"),
            None => format!("Images from the result of {name}, not from the user:"),
        }
    }
}
