//! Where each API wants the system text, the messages, the tools and the choice.

use serde_json::{Value, json};
use tool_schema::raw::list;

use super::choice::ToolChoice;
use crate::format::Format;

pub(super) struct Parts<'a> {
    pub(super) system: Option<&'a str>,
    pub(super) messages: &'a [Value],
    pub(super) tools: Option<&'a Value>,
    /// A tool in it has the name that the model knows. `Auto` is every API's default, so it is not sent.
    pub(super) choice: ToolChoice,
}

impl Parts<'_> {
    /// The body, or why the API has none for these parts.
    pub(super) fn into_body(self, format: Format) -> Result<Value, &'static str> {
        let mut body = match format {
            Format::OpenAiChat | Format::OpenAiChatStrict => self.chat(),
            Format::OpenAiResponses | Format::OpenAiResponsesStrict => self.responses(),
            Format::Anthropic | Format::AnthropicStrict => self.anthropic(),
            Format::Gemini => self.gemini(),
            Format::Bedrock => self.bedrock()?,
            Format::Ollama => self.ollama()?,
            Format::LlamaCpp => self.llama_cpp(),
            Format::Mcp => return Err("it is a protocol for serving tools, not a model's API"),
        };
        if let Value::Object(fields) = &mut body {
            fields.retain(|_, value| !value.is_null());
        }
        Ok(body)
    }

    fn chat(&self) -> Value {
        let choice =
            self.openai_choice(|name| json!({"type": "function", "function": {"name": name}}));
        json!({"messages": self.system_and_messages(), "tools": self.tools, "tool_choice": choice})
    }

    /// The server reads a named tool as `auto`, so it is required to call the only tool that it gets.
    fn llama_cpp(&self) -> Value {
        let mut body = self.chat();
        if let ToolChoice::Tool(name) = &self.choice {
            let tools = list(self.tools).iter();
            let named = tools.filter(|tool| tool["function"]["name"] == *name);
            body["tools"] = named.cloned().collect();
            body["tool_choice"] = "required".into();
        }
        body
    }

    fn responses(&self) -> Value {
        let choice = self.openai_choice(|name| json!({"type": "function", "name": name}));
        json!({"instructions": self.system, "input": self.messages, "tools": self.tools, "tool_choice": choice})
    }

    fn anthropic(&self) -> Value {
        let choice = match &self.choice {
            ToolChoice::Auto => Value::Null,
            ToolChoice::None => json!({"type": "none"}),
            ToolChoice::Required => json!({"type": "any"}),
            ToolChoice::Tool(name) => json!({"type": "tool", "name": name}),
        };
        json!({"system": self.system, "messages": self.messages, "tools": self.tools, "tool_choice": choice})
    }

    fn gemini(&self) -> Value {
        let choice = match &self.choice {
            ToolChoice::Auto => None,
            ToolChoice::None => Some(json!({"mode": "NONE"})),
            ToolChoice::Required => Some(json!({"mode": "ANY"})),
            ToolChoice::Tool(name) => Some(json!({"mode": "ANY", "allowedFunctionNames": [name]})),
        };
        let config = choice.map(|choice| json!({"functionCallingConfig": choice}));
        let system = self.system.map(|text| json!({"parts": [{"text": text}]}));
        json!({"systemInstruction": system, "contents": self.messages, "tools": self.tools, "toolConfig": config})
    }

    fn bedrock(&self) -> Result<Value, &'static str> {
        let mut blocks = (self.messages.iter()).flat_map(|message| list(message.get("content")));
        let config = match &self.choice {
            ToolChoice::Auto => self.tools.map(|tools| json!({"tools": tools})),
            ToolChoice::None if blocks.any(|block| block.get("toolUse").is_some()) => {
                return Err(
                    "it cannot forbid calls once the conversation has one; use ToolChoice::Auto, and do not run them",
                );
            }
            ToolChoice::None => None,
            ToolChoice::Required => Some(json!({"tools": self.tools, "toolChoice": {"any": {}}})),
            ToolChoice::Tool(name) => {
                Some(json!({"tools": self.tools, "toolChoice": {"tool": {"name": name}}}))
            }
        };
        let system = self.system.map(|text| json!([{"text": text}]));
        Ok(json!({"system": system, "messages": self.messages, "toolConfig": config}))
    }

    fn ollama(&self) -> Result<Value, &'static str> {
        let tools = match self.choice {
            ToolChoice::Auto => self.tools,
            ToolChoice::None => None,
            ToolChoice::Required | ToolChoice::Tool(_) => {
                return Err("it cannot require a call; use ToolChoice::Auto, and ask in words");
            }
        };
        // This is the only API that streams unless it is told not to.
        Ok(json!({"messages": self.system_and_messages(), "tools": tools, "stream": false}))
    }

    fn system_and_messages(&self) -> Value {
        let system = (self.system).map(|text| json!({"role": "system", "content": text}));
        (system.into_iter().chain(self.messages.iter().cloned())).collect()
    }

    fn openai_choice(&self, named: fn(&str) -> Value) -> Value {
        match &self.choice {
            ToolChoice::Auto => Value::Null,
            ToolChoice::None => "none".into(),
            ToolChoice::Required => "required".into(),
            ToolChoice::Tool(name) => named(name),
        }
    }
}
