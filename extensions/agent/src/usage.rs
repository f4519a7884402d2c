//! The tokens that each API reports, in the same terms.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tool_providers::Format;

/// What one reply, or a whole chat, has taken. A count that the server did not report is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    turns: u64,
    input_tokens: u64,
    output_tokens: u64,
}

impl Usage {
    /// The model's replies.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The tokens of the requests, cached ones included.
    pub fn input_tokens(&self) -> u64 {
        self.input_tokens
    }

    /// The tokens of the replies, reasoning included.
    pub fn output_tokens(&self) -> u64 {
        self.output_tokens
    }

    pub(crate) fn read(format: Format, response: &Value) -> Self {
        let (counts, input, output): (_, &[_], &[_]) = match format {
            Format::OpenAiResponses | Format::OpenAiResponsesStrict => {
                (&response["usage"], &["input_tokens"], &["output_tokens"])
            }
            Format::Anthropic | Format::AnthropicStrict => (
                &response["usage"],
                &[
                    "input_tokens",
                    "cache_read_input_tokens",
                    "cache_creation_input_tokens",
                ],
                &["output_tokens"],
            ),
            Format::Gemini => (
                &response["usageMetadata"],
                &["promptTokenCount"],
                &["candidatesTokenCount", "thoughtsTokenCount"],
            ),
            Format::Bedrock => (
                &response["usage"],
                &[
                    "inputTokens",
                    "cacheReadInputTokens",
                    "cacheWriteInputTokens",
                ],
                &["outputTokens"],
            ),
            Format::Ollama => (response, &["prompt_eval_count"], &["eval_count"]),
            _ => (
                &response["usage"],
                &["prompt_tokens"],
                &["completion_tokens"],
            ),
        };
        let sum = |keys: &[&str]| {
            let reported = keys.iter().filter_map(|key| counts[key].as_u64());
            reported.fold(0, u64::saturating_add)
        };
        Self {
            turns: 1,
            input_tokens: sum(input),
            output_tokens: sum(output),
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.turns = self.turns.saturating_add(other.turns);
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}
