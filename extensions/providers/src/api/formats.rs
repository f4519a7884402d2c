//! The API and the lowering steps of each format.

use super::{Api, anthropic, bedrock, chat, gemini, mcp, ollama, responses};
use crate::format::Format;
use crate::lower::{Step, dialects};

impl Format {
    pub(crate) fn api(self) -> &'static dyn Api {
        match self {
            Self::OpenAiChat | Self::OpenAiChatStrict => &chat::Chat,
            Self::OpenAiResponses | Self::OpenAiResponsesStrict => &responses::Responses,
            Self::Anthropic | Self::AnthropicStrict => &anthropic::Anthropic,
            Self::Gemini => &gemini::Gemini,
            Self::Bedrock => &bedrock::Bedrock,
            Self::Ollama => &ollama::Ollama,
            Self::Mcp => &mcp::Mcp,
        }
    }

    /// The strict steps, which are tried first and may refuse a tool, and those that take any tool.
    pub(crate) fn steps(self) -> (Option<&'static [Step]>, &'static [Step]) {
        match self {
            Self::OpenAiChat | Self::OpenAiResponses => (None, dialects::OPENAI),
            Self::OpenAiChatStrict | Self::OpenAiResponsesStrict => {
                (Some(dialects::OPENAI_STRICT), dialects::OPENAI)
            }
            Self::Anthropic => (None, dialects::ANTHROPIC),
            Self::AnthropicStrict => (Some(dialects::ANTHROPIC_STRICT), dialects::ANTHROPIC),
            Self::Gemini => (Some(dialects::GEMINI_PROTO), dialects::GEMINI_JSON),
            Self::Bedrock => (None, dialects::BEDROCK),
            Self::Ollama => (None, dialects::OLLAMA),
            Self::Mcp => (None, dialects::MCP),
        }
    }
}
