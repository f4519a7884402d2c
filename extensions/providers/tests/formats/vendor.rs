//! What each API sends, whole and in chunks. The judges check the replayed turn against the vendors' types.

use serde_json::{Value, json};
use tool_providers::Format::{self, *};

pub(crate) const SAID: &str = "Let me look ☕.";
pub(crate) const SIGNATURE: &str = "c2lnbmVk";
const THOUGHT: &str = "A tool would help.";

/// A turn that reasons, speaks, and makes these calls, each a name and the text of its arguments.
pub(crate) fn response(format: Format, calls: &[(&str, &str)]) -> Value {
    let each = |make: &dyn Fn(String, &str, &str) -> Value| -> Vec<Value> {
        calls
            .iter()
            .enumerate()
            .map(|(n, (name, text))| make(format!("c{n}"), name, text))
            .collect()
    };
    let value = |text: &str| text.parse::<Value>().unwrap_or(json!({}));
    match format {
        OpenAiChat | OpenAiChatStrict | LlamaCpp => {
            let calls = each(
                &|id, name, text| json!({"id": id, "type": "function", "function": {"name": name, "arguments": text}}),
            );
            let mut message =
                json!({"role": "assistant", "content": SAID, "reasoning_content": THOUGHT});
            if !calls.is_empty() {
                message["tool_calls"] = json!(calls);
            }
            json!({"id": "r", "object": "chat.completion", "created": 1, "model": "m", "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}]})
        }
        OpenAiResponses | OpenAiResponsesStrict => {
            let mut output = vec![
                json!({"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": SIGNATURE}),
                json!({"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": SAID, "annotations": []}]}),
            ];
            output.extend(each(&|id, name, text| json!({"type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": name, "arguments": text, "status": "completed"})));
            json!({"status": "completed", "error": null, "output": output})
        }
        Anthropic | AnthropicStrict => {
            let mut content = vec![
                json!({"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}),
                json!({"type": "text", "text": SAID}),
            ];
            content.extend(each(&|id, name, text| json!({"type": "tool_use", "id": id, "name": name, "input": value(text)})));
            json!({"type": "message", "role": "assistant", "content": content, "stop_reason": "tool_use", "usage": {"input_tokens": 5, "output_tokens": 9}})
        }
        Gemini => {
            let mut parts = vec![
                json!({"text": THOUGHT, "thought": true}),
                json!({"text": SAID}),
            ];
            parts.extend(each(&|id, name, text| json!({"functionCall": {"id": id, "name": name, "args": value(text)}})));
            if let Some(first) = parts.get_mut(2) {
                first["thoughtSignature"] = json!(SIGNATURE);
            }
            json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]})
        }
        Bedrock => {
            let mut content = vec![
                json!({"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": SIGNATURE}}}),
                json!({"text": SAID}),
            ];
            content.extend(each(&|id, name, text| json!({"toolUse": {"toolUseId": id, "name": name, "input": value(text)}})));
            json!({"output": {"message": {"role": "assistant", "content": content}}, "stopReason": "tool_use"})
        }
        Ollama => {
            let calls = each(
                &|id, name, text| json!({"id": id, "function": {"name": name, "arguments": value(text)}}),
            );
            json!({"message": {"role": "assistant", "content": SAID, "thinking": THOUGHT, "tool_calls": calls}, "done": true, "done_reason": "stop"})
        }
        _ => match &each(
            &|id, name, text| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": value(text)}}),
        )[..]
        {
            [only] => only.clone(),
            several => json!(several),
        },
    }
}

/// The same turn as a stream, with every text cut into pieces of the sizes given.
pub(crate) fn chunks(format: Format, calls: &[(&str, &str)], sizes: &[usize]) -> Vec<Value> {
    let whole = response(format, calls);
    let mut sizes = sizes.iter().cycle();
    let mut cut = |text: &str, make: &dyn Fn(String) -> Value| {
        let (mut rest, mut pieces) = (text.chars().peekable(), Vec::new());
        while rest.peek().is_some() {
            pieces.push(make(rest.by_ref().take(*sizes.next().unwrap()).collect()));
        }
        pieces
    };
    let mut out = Vec::new();
    match format {
        OpenAiChat | OpenAiChatStrict | LlamaCpp => {
            let chunk = |delta: Value| json!({"id": "r", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
            out.extend(cut(THOUGHT, &|piece| {
                chunk(json!({"role": "assistant", "reasoning_content": piece}))
            }));
            out.extend(cut(SAID, &|piece| chunk(json!({"content": piece}))));
            let mut pieces = Vec::new();
            for (n, (name, text)) in calls.iter().enumerate() {
                out.push(chunk(json!({"tool_calls": [{"index": n, "id": format!("c{n}"), "type": "function", "function": {"name": name, "arguments": ""}}]})));
                pieces.extend(
                    cut(text, &|piece| {
                        chunk(
                            json!({"tool_calls": [{"index": n, "function": {"arguments": piece}}]}),
                        )
                    })
                    .into_iter()
                    .enumerate(),
                );
            }
            // Parallel calls may take turns.
            pieces.sort_by_key(|(turn, _)| *turn);
            out.extend(pieces.into_iter().map(|(_, piece)| piece));
            out.push(
                json!({"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]}),
            );
        }
        OpenAiResponses | OpenAiResponsesStrict => {
            for (n, item) in whole["output"].as_array().unwrap().iter().enumerate() {
                out.push(json!({"type": "response.output_item.added", "output_index": n, "item": {"type": item["type"]}}));
                if let Some(text) = item["arguments"].as_str() {
                    out.extend(cut(text, &|piece| json!({"type": "response.function_call_arguments.delta", "output_index": n, "delta": piece})));
                } else if item["type"] == "message" {
                    out.extend(cut(SAID, &|piece| json!({"type": "response.output_text.delta", "output_index": n, "delta": piece})));
                }
                out.push(
                    json!({"type": "response.output_item.done", "output_index": n, "item": item}),
                );
            }
            let bare = json!({"status": "completed", "error": null, "output": []});
            out.push(json!({"type": "response.completed", "response": if format == OpenAiResponses { whole } else { bare }}));
        }
        Anthropic | AnthropicStrict => {
            let start = |n: usize, block: Value| json!({"type": "content_block_start", "index": n, "content_block": block});
            let delta = |n: usize, delta: Value| json!({"type": "content_block_delta", "index": n, "delta": delta});
            out.push(json!({"type": "message_start", "message": {"type": "message", "role": "assistant", "content": [], "stop_reason": null, "usage": {"input_tokens": 5}}}));
            out.push(start(0, json!({"type": "thinking", "thinking": ""})));
            out.extend(cut(THOUGHT, &|piece| {
                delta(0, json!({"type": "thinking_delta", "thinking": piece}))
            }));
            out.extend([
                delta(
                    0,
                    json!({"type": "signature_delta", "signature": SIGNATURE}),
                ),
                json!({"type": "ping"}),
                start(1, json!({"type": "text", "text": ""})),
            ]);
            out.extend(cut(SAID, &|piece| {
                delta(1, json!({"type": "text_delta", "text": piece}))
            }));
            for (n, (name, text)) in calls.iter().enumerate() {
                out.push(start(
                    n + 2,
                    json!({"type": "tool_use", "id": format!("c{n}"), "name": name, "input": {}}),
                ));
                out.extend(cut(text, &|piece| {
                    delta(
                        n + 2,
                        json!({"type": "input_json_delta", "partial_json": piece}),
                    )
                }));
                out.push(json!({"type": "content_block_stop", "index": n + 2}));
            }
            out.push(json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 9}}));
        }
        Gemini => {
            let chunk = |part: Value| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
            out.extend(cut(THOUGHT, &|piece| {
                chunk(json!({"text": piece, "thought": true}))
            }));
            out.extend(cut(SAID, &|piece| chunk(json!({"text": piece}))));
            out.extend(
                whole["candidates"][0]["content"]["parts"]
                    .as_array()
                    .unwrap()[2..]
                    .iter()
                    .cloned()
                    .map(chunk),
            );
            out.push(json!({"candidates": [{"finishReason": "STOP"}]}));
        }
        Bedrock => {
            let delta = |n: usize, delta: Value| json!({"contentBlockDelta": {"contentBlockIndex": n, "delta": delta}});
            out.push(json!({"messageStart": {"role": "assistant"}}));
            out.extend(cut(THOUGHT, &|piece| {
                delta(0, json!({"reasoningContent": {"text": piece}}))
            }));
            out.push(delta(
                0,
                json!({"reasoningContent": {"signature": SIGNATURE}}),
            ));
            out.extend(cut(SAID, &|piece| delta(1, json!({"text": piece}))));
            for (n, (name, text)) in calls.iter().enumerate() {
                out.push(json!({"contentBlockStart": {"contentBlockIndex": n + 2, "start": {"toolUse": {"toolUseId": format!("c{n}"), "name": name}}}}));
                out.extend(cut(text, &|piece| {
                    delta(n + 2, json!({"toolUse": {"input": piece}}))
                }));
            }
            out.push(json!({"messageStop": {"stopReason": "tool_use"}}));
        }
        Ollama => {
            let chunk = |message: Value| json!({"message": message, "done": false});
            out.extend(cut(THOUGHT, &|piece| {
                chunk(json!({"role": "assistant", "content": "", "thinking": piece}))
            }));
            out.extend(cut(SAID, &|piece| {
                chunk(json!({"role": "assistant", "content": piece}))
            }));
            out.extend(
                whole["message"]["tool_calls"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|call| chunk(json!({"tool_calls": [call]}))),
            );
            out.push(json!({"message": {"role": "assistant", "content": ""}, "done": true, "done_reason": "stop"}));
        }
        _ => out = whole.as_array().cloned().unwrap_or(vec![whole]),
    }
    out
}

/// Marks a response as having run out of tokens.
pub(crate) fn cut_off(format: Format, mut response: Value) -> Value {
    let (place, reason) = match format {
        OpenAiChat | OpenAiChatStrict | LlamaCpp => ("/choices/0/finish_reason", "length"),
        OpenAiResponses | OpenAiResponsesStrict => ("/status", "incomplete"),
        Anthropic | AnthropicStrict => ("/stop_reason", "max_tokens"),
        Gemini => ("/candidates/0/finishReason", "MAX_TOKENS"),
        Bedrock => ("/stopReason", "max_tokens"),
        _ => ("/done_reason", "length"),
    };
    *response.pointer_mut(place).unwrap() = json!(reason);
    response
}
