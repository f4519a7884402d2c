//! What a declaration costs in every request.

use serde_json::json;
use tool_providers::{Format, Wire};
use tool_runtime::Declaration;

/// The tokenizer's regex panics on a very long run, so longer text is counted in pieces.
const PIECE_BYTES: usize = 32 * 1024;

/// The tokens that a model is sent for one tool: its `openai-chat` form as compact JSON, counted
/// with `o200k_base`. Other APIs and tokenizers give somewhat different counts.
///
/// ```
/// # use tool_runtime::{Declaration, serde_json::json};
/// let tool = |text| Declaration::new("get_time", text, json!({"type": "object"}));
/// let short = tool_review::tokens(&tool("Tell the time."));
/// assert!(short < tool_review::tokens(&tool("Tell the time in the user's own time zone.")));
/// ```
pub fn tokens(declaration: &Declaration) -> usize {
    let sent = match Wire::new(Format::OpenAiChat, std::slice::from_ref(declaration)) {
        Ok(wire) => wire.tools()[0].to_string(),
        Err(_) => json!({"type": "function", "function": {
            "name": declaration.name(),
            "description": declaration.description(),
            "parameters": declaration.input_schema(),
        }})
        .to_string(),
    };
    let tokenizer = tiktoken_rs::o200k_base_singleton();
    let (mut rest, mut count) = (sent.as_str(), 0);
    while !rest.is_empty() {
        let mut ends = (1..=PIECE_BYTES.min(rest.len())).rev();
        let (piece, after) =
            (ends.find_map(|end| rest.split_at_checked(end))).unwrap_or((rest, ""));
        count += tokenizer.encode_ordinary(piece).len();
        rest = after;
    }
    count
}
