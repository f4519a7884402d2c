//! The parts of a conversation that `tool-providers` leaves to its host.

use serde_json::{Map, Value, json};
use tool_providers::{Wire, WireError};
use tool_runtime::{Call, Outcome, ToolError};

use super::{Api, Endpoint};
use crate::tool_set::Answer;

/// The id of a seeded call. Nine letters and digits is the strictest format that a known server asks for.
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
        let outcomes: Vec<_> = answered.iter().map(outcome).collect();
        let mut messages = wire.reply(response, &outcomes)?;
        if let (Api::Anthropic, Some(results)) = (self.api, messages.last_mut()) {
            let blocks = results["content"].as_array_mut().into_iter().flatten();
            for (block, (_, answer)) in blocks.zip(answered) {
                if answer.is_error {
                    block["is_error"] = true.into();
                }
            }
        }
        Ok(messages)
    }
}

/// A failed `Outcome` always has the runtime's wording, so another server's error is sent as a
/// successful result. On the wire, the two differ only in Anthropic's `is_error`.
fn outcome((call, answer): &(Call, Answer)) -> Outcome {
    answer.outcome.clone().unwrap_or_else(|| {
        let mut outcome = Outcome::refused(call, ToolError::unavailable("Replaced."));
        outcome.set_json(&answer.text.as_str().into());
        outcome
    })
}
