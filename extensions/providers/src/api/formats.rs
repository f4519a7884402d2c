//! The API, the stream accumulator and the lowering steps of each format.

use super::{
    Api, StreamAccumulator, anthropic, bedrock, chat, chat_stream, gemini, mcp, ollama, responses,
};
use crate::format::Format;
use crate::lower::{Step, dialects};

impl Format {
    pub(crate) fn api(self) -> &'static dyn Api {
        match self {
            Self::OpenAiChat | Self::OpenAiChatStrict | Self::LlamaCpp => &chat::Chat,
            Self::OpenAiResponses | Self::OpenAiResponsesStrict => &responses::Responses,
            Self::Anthropic | Self::AnthropicStrict => &anthropic::Anthropic,
            Self::Gemini => &gemini::Gemini,
            Self::Bedrock => &bedrock::Bedrock,
            Self::Ollama => &ollama::Ollama,
            Self::Mcp => &mcp::Mcp,
        }
    }

    /// The API whose limits and JSON the tool list has.
    pub(crate) fn declaring_api(self) -> &'static dyn Api {
        match self {
            // Ollama's list has OpenAI's shape, without its limits on tools and descriptions.
            Self::LlamaCpp => &ollama::Ollama,
            _ => self.api(),
        }
    }

    pub(crate) fn accumulator(self) -> Box<dyn StreamAccumulator> {
        match self {
            Self::OpenAiChat | Self::OpenAiChatStrict | Self::LlamaCpp => {
                Box::<chat_stream::Chunks>::default()
            }
            Self::OpenAiResponses | Self::OpenAiResponsesStrict => {
                Box::<responses::Events>::default()
            }
            Self::Anthropic | Self::AnthropicStrict => Box::<anthropic::Events>::default(),
            Self::Gemini => Box::<gemini::Chunks>::default(),
            Self::Bedrock => Box::<bedrock::Events>::default(),
            Self::Ollama => Box::<ollama::Chunks>::default(),
            Self::Mcp => Box::<mcp::Requests>::default(),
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
            Self::LlamaCpp => (None, dialects::LLAMA_CPP),
        }
    }
}
