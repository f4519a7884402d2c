//! The formats. Each is an API's envelope and a list of lowering steps.

use std::fmt;
use std::str::FromStr;

use crate::WireError;
use crate::api::{self, Api};
use crate::lower::{Step, dialects};

/// A model API's way of declaring and calling tools.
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
    ];

    fn name(self) -> &'static str {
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
        }
    }

    pub(crate) fn names() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
        names.join(", ")
    }

    pub(crate) fn api(self) -> &'static dyn Api {
        match self {
            Self::OpenAiChat | Self::OpenAiChatStrict => &api::Chat,
            Self::OpenAiResponses | Self::OpenAiResponsesStrict => &api::Responses,
            Self::Anthropic | Self::AnthropicStrict => &api::Anthropic,
            Self::Gemini => &api::Gemini,
            Self::Bedrock => &api::Bedrock,
            Self::Ollama => &api::Ollama,
            Self::Mcp => &api::Mcp,
        }
    }

    /// The steps that are tried first, and that may find a tool unfit.
    pub(crate) fn strict_steps(self) -> Option<&'static [Step]> {
        match self {
            Self::OpenAiChatStrict | Self::OpenAiResponsesStrict => Some(dialects::OPENAI_STRICT),
            Self::AnthropicStrict => Some(dialects::ANTHROPIC_STRICT),
            Self::Gemini => Some(dialects::GEMINI_PROTO),
            _ => None,
        }
    }

    /// The steps that take any tool.
    pub(crate) fn steps(self) -> &'static [Step] {
        match self {
            Self::OpenAiChat
            | Self::OpenAiChatStrict
            | Self::OpenAiResponses
            | Self::OpenAiResponsesStrict => dialects::OPENAI,
            Self::Anthropic | Self::AnthropicStrict => dialects::ANTHROPIC,
            Self::Gemini => dialects::GEMINI_JSON,
            Self::Bedrock => dialects::BEDROCK,
            Self::Ollama => dialects::OLLAMA,
            Self::Mcp => dialects::MCP,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = WireError;

    fn from_str(name: &str) -> Result<Self, WireError> {
        let found = Self::ALL.iter().find(|format| format.name() == name);
        found.copied().ok_or_else(|| WireError::UnknownFormat {
            name: name.to_owned(),
        })
    }
}
