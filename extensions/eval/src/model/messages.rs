//! The parts of a conversation that `tool-providers` leaves to its host.

use serde_json::{Map, Value, json};
use tool_providers::{Calling, Wire, WireError};
use tool_runtime::{Call, Outcome, ToolError};

use super::{Api, Endpoint};
use crate::tool_set::Answer;

/// The id of a seeded call. Nine letters and digits is the strictest format that a known server asks for.
const SEED_ID: &str = "seeded001";

impl Endpoint {
    /// A response in which the model seems to have called the tool `name`, which is `tool` in [`Wire::tools`].
    pub(crate) fn seed(&self, name: &str, tool: &Value, arguments: &Map<String, Value>) -> Value {
        if self.calling == Calling::Prompted {
            let text = format!(
                "<tool_call>{}</tool_call>",
                json!({"name": name, "arguments": arguments})
            );
            return match self.api {
                Api::OpenAi => {
                    json!({"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": text}}]})
                }
                Api::Anthropic => {
                    json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": text}]})
                }
            };
        }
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
            let blocks = blocks.filter(|block| block["type"] == "tool_result");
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
