//! Replies that hold only text, and what a wire makes of them.

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{Calling, Wire};
use tool_runtime::Declaration;

use crate::support::declare;

pub(super) fn declarations() -> [Declaration; 2] {
    let properties = json!({
        "title": {"type": "string"},
        "copies": {"type": "integer"},
        "urgent": {"type": "boolean"},
        "shelf": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        "tags": {"type": "array", "items": {"type": "string"}},
        "extra": {"type": "object"},
    });
    [declare("order", properties), declare("stock", json!({}))]
}

pub(super) fn build(format: Format, calling: Calling, tools: &[Declaration]) -> Wire {
    let builder = Wire::builder(format, tools);
    builder.calling(calling).build().unwrap()
}

pub(super) fn chat() -> Wire {
    build(OpenAiChat, Calling::NativeOrText, &declarations())
}

/// The chunks of a reply whose text comes in these pieces.
fn chunks(format: Format, pieces: &[&str]) -> Vec<Value> {
    let each = |make: fn(&str) -> Value| pieces.iter().copied().map(make).collect::<Vec<_>>();
    let (mut chunks, last) = match format {
        OpenAiResponses | OpenAiResponsesStrict => {
            let part = json!({"type": "output_text", "text": pieces.concat(), "annotations": []});
            let item = json!({"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]});
            (
                each(|text| json!({"type": "response.output_text.delta", "delta": text})),
                json!({"type": "response.completed", "response": {"status": "completed", "output": [item]}}),
            )
        }
        Anthropic | AnthropicStrict => {
            let start = json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}});
            let deltas = each(
                |text| json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}),
            );
            let stop = json!({"type": "content_block_stop", "index": 0});
            (
                [vec![start], deltas, vec![stop]].concat(),
                json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
            )
        }
        Gemini => (
            each(|text| json!({"candidates": [{"content": {"parts": [{"text": text}]}}]})),
            json!({"candidates": [{"finishReason": "STOP"}]}),
        ),
        Bedrock => (
            each(
                |text| json!({"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": text}}}),
            ),
            json!({"messageStop": {"stopReason": "end_turn"}}),
        ),
        Ollama => (
            each(|text| json!({"message": {"content": text}, "done": false})),
            json!({"done": true, "done_reason": "stop"}),
        ),
        _ => (
            each(|text| json!({"choices": [{"delta": {"content": text}}]})),
            json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}),
        ),
    };
    chunks.push(last);
    chunks
}

/// What each chunk showed, and the whole response.
pub(super) fn stream(wire: &Wire, pieces: &[&str]) -> (Vec<String>, Value) {
    let mut stream = wire.stream();
    let chunks = chunks(wire.format(), pieces);
    let shown = chunks.iter().map(|chunk| stream.push(chunk).unwrap());
    (shown.collect(), stream.finish().unwrap())
}

pub(super) fn saying(wire: &Wire, text: &str) -> Value {
    stream(wire, &[text]).1
}

pub(super) fn characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).collect()
}

/// Each call as `[name, arguments]`.
pub(super) fn calls(wire: &Wire, response: &Value) -> Value {
    let calls = wire.calls(response).unwrap().into_iter();
    let arguments = |text: String| text.parse::<Value>().unwrap();
    calls
        .map(|call| json!([call.tool(), arguments(call.arguments().to_string())]))
        .collect()
}

/// The calls and the text of a reply. They must be the same when it is streamed by the character, or
/// in two pieces that are split at any character.
pub(super) fn read(wire: &Wire, text: &str) -> (Value, String) {
    let (shown, response) = stream(wire, &[text]);
    let (shown, whole) = (shown.concat(), wire.text(&response).unwrap());
    // A stream cannot take back what a lone closer later proves to be reasoning.
    let has_lone_closer = text.contains("</think>") && !text.contains("<think>");
    assert!(
        shown == whole || has_lone_closer && shown.ends_with(&whole),
        "{text}"
    );
    let halves = text
        .char_indices()
        .map(|(at, _)| vec![&text[..at], &text[at..]]);
    for pieces in halves.chain([characters(text)]) {
        let (pieces_shown, streamed) = stream(wire, &pieces);
        assert_eq!(pieces_shown.concat(), shown, "{pieces:?}");
        assert_eq!(streamed, response, "{pieces:?}");
    }
    (calls(wire, &response), whole)
}
