//! The parts of a conversation that `tool-providers` leaves to its host.

use serde_json::{Map, Value, json};
use tool_providers::{Wire, WireError};
use tool_runtime::{Call, Outcome, ToolError};

use super::{Api, Endpoint};
use crate::Answer;

/// Nine letters and digits, which is the narrowest form that a known server asks for.
const SEED_ID: &str = "seeded001";

impl Endpoint {
    pub(crate) fn request(&self, system: Option<&str>, messages: &[Value], tools: &Value) -> Value {
        let mut body = json!({"model": self.model, self.token_field: self.max_tokens});
        let mut messages = messages.to_vec();
        match (self.api, system) {
            (Api::OpenAi, Some(text)) => {
                messages.insert(0, json!({"role": "system", "content": text}));
            }
            (Api::Anthropic, Some(text)) => body["system"] = text.into(),
            (_, None) => {}
        }
        body["messages"] = messages.into();
        if let Some(temperature) = self.temperature {
            body["temperature"] = temperature.into();
        }
        if tools.as_array().is_some_and(|tools| !tools.is_empty()) {
            body["tools"] = tools.clone();
        }
        body
    }

    /// A response in which the model seems to have called `tool`, an item of [`Wire::tools`].
    pub(crate) fn seed(&self, tool: &Value, arguments: &Map<String, Value>) -> Value {
        match self.api {
            Api::OpenAi => {
                let arguments = json!(arguments).to_string();
                let function = json!({"name": tool["function"]["name"], "arguments": arguments});
                let call = json!({"id": SEED_ID, "type": "function", "function": function});
                json!({"choices": [{"finish_reason": "tool_calls", "message":
                    {"role": "assistant", "content": null, "tool_calls": [call]}}]})
            }
            Api::Anthropic => json!({"stop_reason": "tool_use", "content": [
                {"type": "tool_use", "id": SEED_ID, "name": tool["name"], "input": arguments}
            ]}),
        }
    }

    /// The model's turn, then the answers to its calls.
    pub(crate) fn reply(
        &self,
        wire: &Wire,
        response: &Value,
        answered: &[(Call, Answer)],
    ) -> Result<Vec<Value>, WireError> {
        // An `Outcome` cannot hold another runtime's words, so a stand-in keeps their place.
        let outcomes: Vec<_> = (answered.iter())
            .map(|(call, answer)| {
                let stand_in = || Outcome::refused(call, ToolError::unavailable("Replaced."));
                answer.outcome.clone().unwrap_or_else(stand_in)
            })
            .collect();
        let mut messages = wire.reply(response, &outcomes)?;
        let results: Vec<&mut Value> = match self.api {
            Api::OpenAi => messages.iter_mut().skip(1).collect(),
            Api::Anthropic => (messages.last_mut())
                .and_then(|message| message.get_mut("content")?.as_array_mut())
                .map_or_else(Vec::new, |blocks| blocks.iter_mut().collect()),
        };
        for (result, (_, answer)) in results.into_iter().zip(answered) {
            if answer.outcome.is_none() {
                let text = Some(answer.text.as_str()).filter(|text| !text.trim().is_empty());
                result["content"] = text.unwrap_or("The result is blank.").into();
                if matches!(self.api, Api::Anthropic) {
                    result["is_error"] = answer.is_error.into();
                }
            }
        }
        Ok(messages)
    }
}
