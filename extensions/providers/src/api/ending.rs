//! What the APIs' stop reasons mean. They share one table, since gateways pass on each other's words.

use serde_json::Value;

/// How a response ended. A variant that may refuse it holds the API's word.
#[derive(Clone, Copy, Default)]
pub(crate) enum Ending<'r> {
    #[default]
    Finished,
    Paused,
    /// A limit was reached, so only the text is of use.
    CutOff(&'r str),
    Refused(&'r str),
    /// The server gave up, so not even the text is an answer.
    Failed(&'r str),
    /// The reason is absent or unknown.
    Unknown(Option<&'r str>),
}

impl<'r> Ending<'r> {
    /// For an API that many servers copy, each with words of its own for an ordinary end.
    pub(super) fn of(reason: &'r Value) -> Self {
        let Some(word) = reason.as_str().filter(|word| !word.is_empty()) else {
            return Self::Unknown(None);
        };
        match word.to_ascii_lowercase().as_str() {
            "stop" | "end_turn" | "completed" | "eos" | "eos_token" | "tool_calls" | "tool_use"
            | "function_call" => Self::Finished,
            "pause_turn" | "compaction" => Self::Paused,
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "model_context_window_exceeded"
            | "incomplete" => Self::CutOff(word),
            "refusal"
            | "content_filter"
            | "content_filtered"
            | "guardrail_intervened"
            | "sensitive"
            | "safety"
            | "recitation"
            | "language"
            | "blocklist"
            | "prohibited_content"
            | "spii"
            | "image_safety"
            | "image_prohibited_content"
            | "image_recitation" => Self::Refused(word),
            "error"
            | "network_error"
            | "failed"
            | "abort"
            | "aborted"
            | "cancelled"
            | "timeout"
            | "repetition"
            | "insufficient_system_resource"
            | "schema_enforcement_failed"
            | "malformed_model_output"
            | "malformed_tool_use"
            | "malformed_function_call"
            | "malformed_response"
            | "unexpected_tool_call"
            | "too_many_tool_calls"
            | "missing_thought_signature" => Self::Failed(word),
            _ => Self::Unknown(Some(word)),
        }
    }

    /// Whether the reason is one that a later chunk's ordinary end must not hide.
    pub(super) fn is_early(reason: &Value) -> bool {
        matches!(
            Ending::of(reason),
            Ending::CutOff(_) | Ending::Refused(_) | Ending::Failed(_)
        )
    }

    /// For an API whose vendor lists the ordinary ends, so that any other word is an early one.
    pub(super) fn of_listed(reason: &'r Value, has_calls: bool) -> Self {
        match Self::of(reason) {
            // A stop sequence can fall inside a call; with no call it is an ordinary end.
            Self::Unknown(Some("stop_sequence")) if !has_calls => Self::Finished,
            Self::Unknown(Some(word)) => Self::CutOff(word),
            ending => ending,
        }
    }
}
