//! Rewrites a response as the API would have sent it had the model called natively. The checks, the
//! repairs and the history are then those of any other call.

use serde_json::{Value, json};

use super::call::TextCall;
use crate::arguments::parse_streamed;
use crate::format::Format;

/// Puts `text` in place of what the model said, and adds the calls, each with its id.
pub(super) fn rewrite(
    format: Format,
    response: &Value,
    text: &str,
    calls: &[(String, TextCall)],
) -> Option<Value> {
    let mut response = response.clone();
    let each = |write: fn(&str, &str, String) -> Value| {
        let write = |(id, call): &(String, TextCall)| write(id, &call.name, call.arguments.clone());
        calls.iter().map(write).collect::<Vec<_>>()
    };
    match format {
        Format::OpenAiResponses | Format::OpenAiResponsesStrict => {
            let calls = each(
                |id, name, arguments| json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
            );
            let output = response.get_mut("output")?.as_array_mut()?;
            let mut text = Some(text).filter(|text| !text.is_empty());
            output.retain_mut(|item| {
                if item["type"] != "message" {
                    return true;
                }
                let part = |text| json!([{"type": "output_text", "text": text, "annotations": []}]);
                text.take()
                    .map(|text| item["content"] = part(text))
                    .is_some()
            });
            output.extend(calls);
        }
        Format::Anthropic | Format::AnthropicStrict => {
            let calls = each(
                |id, name, arguments| json!({"type": "tool_use", "id": id, "name": name, "input": parse_streamed(arguments)}),
            );
            set_blocks(response.get_mut("content")?, text, calls)?;
            end_normally(response.get_mut("stop_reason"));
        }
        Format::Bedrock => {
            let calls = each(
                |id, name, arguments| json!({"toolUse": {"toolUseId": id, "name": name, "input": parse_streamed(arguments)}}),
            );
            let content = response.pointer_mut("/output/message/content")?;
            set_blocks(content, text, calls)?;
            end_normally(response.get_mut("stopReason"));
        }
        Format::Gemini => {
            let calls = each(
                |id, name, arguments| json!({"functionCall": {"id": id, "name": name, "args": parse_streamed(arguments)}}),
            );
            let candidate = first_choice(response.get_mut("candidates")?)?;
            set_blocks(candidate.pointer_mut("/content/parts")?, text, calls)?;
        }
        Format::Ollama => {
            let calls = each(
                |id, name, arguments| json!({"id": id, "function": {"name": name, "arguments": parse_streamed(arguments)}}),
            );
            set_message(response.get_mut("message")?, text, calls)?;
        }
        _ => {
            let calls = each(
                |id, name, arguments| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}),
            );
            let choice = first_choice(response.get_mut("choices")?)?;
            set_message(choice.get_mut("message")?, text, calls)?;
        }
    }
    Some(response)
}

fn first_choice(choices: &mut Value) -> Option<&mut Value> {
    let mut choices = choices.as_array_mut()?.iter_mut();
    choices.find(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
}

fn set_message(message: &mut Value, text: &str, calls: Vec<Value>) -> Option<()> {
    let message = message.as_object_mut()?;
    message.insert("content".into(), text.into());
    if !calls.is_empty() {
        let mut all = match message.remove("tool_calls") {
            Some(Value::Array(for_others)) => for_others,
            _ => Vec::new(),
        };
        all.extend(calls);
        message.insert("tool_calls".into(), all.into());
    }
    Some(())
}

/// The text goes in the first block that had some. Reasoning and signed blocks stay as they are.
fn set_blocks(blocks: &mut Value, text: &str, calls: Vec<Value>) -> Option<()> {
    let blocks = blocks.as_array_mut()?;
    let mut text = Some(text).filter(|text| !text.is_empty());
    blocks.retain_mut(|block| {
        let is_signed = !block["thoughtSignature"].is_null();
        if !block["text"].is_string() || block["thought"] == true || is_signed {
            return true;
        }
        text.take()
            .map(|text| block["text"] = text.into())
            .is_some()
    });
    blocks.extend(calls);
    Some(())
}

/// A stop sequence may cut a native call short, but the reader has seen that these are whole.
fn end_normally(reason: Option<&mut Value>) {
    if let Some(reason) = reason.filter(|reason| **reason == "stop_sequence") {
        *reason = "end_turn".into();
    }
}
