//! Calls that a model writes in its reply's text.
//!
//! `reader` splits the text, with the families' `markers` and one reader for each `syntax`. `native`
//! puts what it found back into the response as proper calls.

mod call;
mod calling;
mod cursor;
mod ids;
mod literal;
mod marked;
mod markers;
mod native;
mod prompt;
mod reader;
mod stream;
mod syntax;
mod tools;
mod unmarked;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};
use tool_runtime::Outcome;
use tool_schema::raw::list;

use crate::api::ToolReply;
use crate::format::Format;
use crate::lower::ToolMapping;
pub use calling::Calling;
pub(crate) use reader::Reader;
use reader::Reading;
use tools::Tools;

/// Where the formats keep a declared tool's schema.
const SCHEMAS: [&str; 4] = [
    "/parameters",
    "/parametersJsonSchema",
    "/input_schema",
    "/inputSchema/json",
];

/// What a wire needs in order to read calls from text.
#[derive(Debug, Clone)]
pub(crate) struct TextCalls {
    format: Format,
    tools: Arc<Tools>,
    /// The system text that lists the tools, if the model is prompted.
    prompt: Option<String>,
}

impl TextCalls {
    /// `None` if only native calls count. For a prompted model, it empties the `sent` tool list.
    pub(crate) fn new(
        calling: Calling,
        format: Format,
        sent: &mut Value,
        mappings: &BTreeMap<String, ToolMapping>,
    ) -> Option<Self> {
        if calling == Calling::Native || format == Format::Mcp {
            return None;
        }
        let (mut tools, mut lines) = (Tools::default(), Vec::new());
        let no_parameters = json!({"type": "object", "properties": {}});
        for tool in list(sent[0].get("functionDeclarations").or(Some(sent))) {
            let tool = tool
                .get("function")
                .or(tool.get("toolSpec"))
                .unwrap_or(tool);
            let Some((name, mapping)) = tool["name"]
                .as_str()
                .and_then(|name| mappings.get_key_value(name))
            else {
                continue;
            };
            let schema = SCHEMAS.iter().find_map(|place| tool.pointer(place));
            let schema = schema.unwrap_or(&no_parameters);
            tools.add([name, &mapping.name], schema);
            let (name, description) = (&tool["name"], &tool["description"]);
            lines.push(format!(
                r#"{{"name":{name},"description":{description},"parameters":{schema}}}"#
            ));
        }
        let prompt = (calling == Calling::Prompted).then(|| {
            *sent = json!([]);
            prompt::system(&lines)
        });
        Some(Self {
            format,
            tools: Arc::new(tools),
            prompt,
        })
    }

    pub(crate) fn reader(&self) -> Reader {
        Reader::new(Arc::clone(&self.tools))
    }

    fn read(&self, said: &str) -> Reading {
        self.reader().read_whole(said)
    }

    /// What a person is shown of what the model `said`.
    pub(crate) fn text(&self, said: &str) -> String {
        self.read(said).text
    }

    /// The sentence for the model, if it `said` something that looks like a call and is not read.
    pub(crate) fn unread_call(&self, said: &str) -> Option<String> {
        self.read(said).unread.then(prompt::unread_call)
    }

    /// The response with proper calls in place of those that the model `said`, if there are any.
    pub(crate) fn make_native(
        &self,
        response: &Value,
        said: &str,
        outcomes: &[Outcome],
    ) -> Option<Value> {
        let reading = Some(self.read(said)).filter(|reading| !reading.calls.is_empty())?;
        let ids = ids::assign(reading.calls.len(), said, outcomes);
        let calls: Vec<_> = ids.into_iter().zip(reading.calls).collect();
        native::rewrite(self.format, response, &reading.text, &calls)
    }

    /// The system text that lists the tools, if the model is prompted.
    pub(crate) fn prompt(&self) -> Option<&str> {
        self.prompt.as_deref()
    }

    /// The response with the calls that the model `said` in the syntax that it was taught, if it is
    /// prompted and there are any.
    pub(crate) fn make_prompted(&self, response: &Value, said: &str) -> Option<Value> {
        self.prompt.as_ref()?;
        let reading = Some(self.read(said)).filter(|reading| !reading.calls.is_empty())?;
        let calls = (reading.calls.iter()).map(|call| call::write(&call.name, &call.arguments));
        let lines: Vec<_> = [reading.text].into_iter().chain(calls).collect();
        native::rewrite(self.format, response, lines.join("\n").trim_start(), &[])
    }

    /// The user's message that gives a prompted model its results.
    pub(crate) fn results(&self, replies: &[ToolReply<'_>]) -> Value {
        prompt::results(self.format, replies)
    }
}
