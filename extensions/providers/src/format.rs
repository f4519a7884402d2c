//! The formats and their names. `api/formats.rs` says how each is implemented.

use std::fmt;

/// A model API's way of declaring and calling tools.
///
/// It parses from its name, and displays as it.
///
/// ```
/// use tool_providers::Format;
///
/// assert_eq!("anthropic-strict".parse(), Ok(Format::AnthropicStrict));
/// assert_eq!(Format::OpenAiChat.to_string(), "openai-chat");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `openai-chat`: Chat Completions, and the many servers that copy it.
    OpenAiChat,
    /// `openai-chat-strict`: Chat Completions in strict mode.
    OpenAiChatStrict,
    /// `openai-responses`: OpenAI's Responses API.
    OpenAiResponses,
    /// `openai-responses-strict`: Responses in strict mode.
    OpenAiResponsesStrict,
    /// `anthropic`: Anthropic's Messages API.
    Anthropic,
    /// `anthropic-strict`: Messages in strict mode.
    AnthropicStrict,
    /// `gemini`: Gemini's `generateContent`.
    Gemini,
    /// `bedrock`: Amazon Bedrock's Converse. The tools go in `toolConfig.tools`.
    Bedrock,
    /// `ollama`: Ollama's `/api/chat`.
    Ollama,
    /// `mcp`: the Model Context Protocol, where a client's `tools/call` request is the "response".
    Mcp,
    /// `llama-cpp`: Chat Completions on llama.cpp's server, which compiles each schema to a grammar.
    LlamaCpp,
}

impl Format {
    /// Every format.
    pub const ALL: &'static [Self] = &[
        Self::OpenAiChat,
        Self::OpenAiChatStrict,
        Self::OpenAiResponses,
        Self::OpenAiResponsesStrict,
        Self::Anthropic,
        Self::AnthropicStrict,
        Self::Gemini,
        Self::Bedrock,
        Self::Ollama,
        Self::Mcp,
        Self::LlamaCpp,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::OpenAiChat => "openai-chat",
            Self::OpenAiChatStrict => "openai-chat-strict",
            Self::OpenAiResponses => "openai-responses",
            Self::OpenAiResponsesStrict => "openai-responses-strict",
            Self::Anthropic => "anthropic",
            Self::AnthropicStrict => "anthropic-strict",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
            Self::Ollama => "ollama",
            Self::Mcp => "mcp",
            Self::LlamaCpp => "llama-cpp",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
