//! The envelopes: where each API puts declarations, calls and results.

mod anthropic;
mod bedrock;
mod chat;
mod gemini;
mod mcp;
mod ollama;
mod read;
mod responses;

use std::fmt::Debug;

use serde_json::Value;
use tool_runtime::{Declaration, Image, Outcome};

use crate::WireError;
use crate::lower::Lowering;
use crate::names::Alphabet;
pub(crate) use read::{object, refuse_error_body};
pub(crate) use {
    anthropic::Anthropic, bedrock::Bedrock, chat::Chat, gemini::Gemini, mcp::Mcp, ollama::Ollama,
    responses::Responses,
};

const COMMON_IMAGES: &[&str] = &["image/png", "image/jpeg", "image/gif", "image/webp"];

pub(crate) trait Api {
    /// What a tool's name may hold; `None` if names go as they are.
    fn alphabet(&self) -> Option<Alphabet> {
        Some(Alphabet {
            punctuation: "-",
            digit_first: false,
        })
    }

    fn most_tools(&self) -> usize {
        usize::MAX
    }

    /// The API's own tool that finds deferred ones.
    fn search_tool(&self) -> Option<Value> {
        None
    }

    /// How a tool goes when the strict steps cannot carry it, for its loss.
    fn fallback(&self) -> &'static str {
        "sent without strict mode"
    }

    fn declare(&self, tool: Sent<'_>, lowered: &mut Lowering) -> Value;

    fn list(&self, tools: Vec<Value>) -> Value {
        tools.into()
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError>;

    /// The messages that follow the model's turn. There is at least one answer.
    fn answer(&self, answers: &[Answer<'_>]) -> Vec<Value>;

    fn gather(&self) -> Box<dyn Gather>;
}

/// Builds a whole response from chunks, each of which is an object.
pub(crate) trait Gather: Debug + Send + Sync {
    /// Gives the text that the chunk adds.
    fn push(&mut self, chunk: &Value) -> Result<String, WireError>;

    /// `None` if the last event never came.
    fn finish(self: Box<Self>) -> Option<Value>;
}

/// A tool as the model will know it.
pub(crate) struct Sent<'a> {
    pub(crate) declaration: &'a Declaration,
    pub(crate) name: &'a str,
    /// Not blank, except on MCP.
    pub(crate) description: String,
    /// Those that are still valid under the lowered schema.
    pub(crate) examples: Vec<Value>,
    pub(crate) strict: bool,
}

/// What the model did in one response.
#[derive(Default)]
pub(crate) struct Turn<'r> {
    pub(crate) calls: Vec<SentCall<'r>>,
    pub(crate) text: String,
    /// The turn as it goes back into the conversation.
    pub(crate) messages: Vec<Value>,
    /// The API's word for why it stopped early.
    pub(crate) cut_off: Option<&'r str>,
}

/// A call as the model wrote it.
pub(crate) struct SentCall<'r> {
    /// Null where the API gave none.
    pub(crate) id: &'r Value,
    pub(crate) name: &'r str,
    pub(crate) arguments: &'r Value,
}

impl<'r> SentCall<'r> {
    fn new(id: &'r Value, name: &'r Value, arguments: &'r Value) -> Result<Self, WireError> {
        Ok(Self {
            id,
            name: read::string(name, "a call's name")?,
            arguments,
        })
    }

    /// For an API whose results are matched by id.
    fn identified(id: &'r Value, name: &'r Value, arguments: &'r Value) -> Result<Self, WireError> {
        read::string(id, "a call's id")?;
        Self::new(id, name, arguments)
    }

    pub(crate) fn id_text(&self) -> Option<String> {
        match self.id {
            Value::Null => None,
            Value::String(id) => Some(id.clone()),
            id => Some(id.to_string()),
        }
    }
}

pub(crate) struct Answer<'a> {
    pub(crate) call: SentCall<'a>,
    pub(crate) outcome: &'a Outcome,
    pub(crate) text: String,
}

impl Answer<'_> {
    /// The images of a type that the API takes. Any other would fail the request, so the text only names it.
    fn images(&self, types: &[&str]) -> Vec<&Image> {
        self.outcome
            .images()
            .filter(|image| types.contains(&image.mime_type()))
            .collect()
    }

    /// Introduces images that have to travel apart from their result.
    fn caption(&self) -> String {
        let id = self
            .call
            .id_text()
            .map(|id| format!(" ({id})"))
            .unwrap_or_default();
        format!(
            "Images from the result of {}{id}, not from the user:",
            self.call.name
        )
    }
}

fn data_url(image: &Image) -> String {
    format!("data:{};base64,{}", image.mime_type(), image.base64())
}
