//! Responses with chosen faults, in any format, and the rules that a history must keep.

use std::collections::HashSet;

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{Wire, WireError};
use tool_runtime::Registry;

use crate::support::{declare, echoes, run};
use crate::vendor::{chunks, response};

/// A call's id, its name and the text of its arguments.
pub(crate) type Sent<'a> = (Value, &'a str, &'a str);

pub(crate) fn registry() -> Registry {
    let properties = json!({"n": {}});
    echoes(&["sow", "wait", "shed.lock"].map(|name| declare(name, properties.clone())))
}

pub(crate) fn garden(format: Format) -> Wire {
    Wire::new(format, registry().declarations()).unwrap()
}

pub(crate) fn gather(wire: &Wire, chunks: &[Value]) -> Result<Value, WireError> {
    let mut stream = wire.stream();
    for chunk in chunks {
        stream.push(chunk)?;
    }
    stream.finish()
}

pub(crate) fn visit(value: &mut Value, change: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| visit(field, change)),
        _ => {}
    }
    change(value);
}

/// The response, or the list of its chunks if there are `sizes` to cut it by.
pub(crate) fn write(format: Format, calls: &[Sent<'_>], sizes: Option<&[usize]>) -> Value {
    // Arguments that go as an object are marked first, since the writer would drop broken ones.
    let as_object = matches!(format, Gemini | Ollama | Mcp)
        || (sizes.is_none() && matches!(format, Anthropic | AnthropicStrict | Bedrock));
    let marks: Vec<_> = (0..calls.len())
        .map(|n| json!({"mark": n}).to_string())
        .collect();
    let plain: Vec<_> = (calls.iter().zip(&marks))
        .map(|((_, name, text), mark)| (*name, if as_object { mark.as_str() } else { *text }))
        .collect();
    let mut written = match sizes {
        Some(sizes) => json!(chunks(format, &plain, sizes)),
        None => response(format, &plain),
    };
    visit(&mut written, &mut |value| {
        for (n, (id, _, text)) in calls.iter().enumerate() {
            if value.as_str() == Some(&format!("c{n}")) {
                *value = id.clone();
            } else if value["mark"] == n {
                *value = text
                    .parse()
                    .unwrap_or_else(|_| json!(Some(text).filter(|text| !text.is_empty())));
            }
        }
    });
    written
}

/// Sets the stop reason of a response or of its chunks.
pub(crate) fn end_with(written: &mut Value, reason: &Value) {
    visit(written, &mut |value| {
        let status = if value["output"].is_array() {
            "status"
        } else {
            ""
        };
        for key in [
            status,
            "finish_reason",
            "stop_reason",
            "stopReason",
            "finishReason",
            "done_reason",
        ] {
            if value[key].is_string() {
                value[key] = reason.clone();
            }
        }
    });
}

/// Each call that runs, as its tool and its arguments.
pub(crate) fn asked(wire: &Wire, response: &Value) -> Result<Vec<String>, WireError> {
    let calls = wire.calls(response)?;
    Ok(calls
        .iter()
        .map(|call| shown(call.tool(), &call.arguments().to_string()))
        .collect())
}

pub(crate) fn shown(tool: &str, arguments: &str) -> String {
    match arguments.parse::<Value>() {
        Ok(value) => format!("{tool} {value}"),
        Err(_) if arguments.is_empty() => format!("{tool} {{}}"),
        Err(_) => format!("{tool} {arguments}"),
    }
}

/// Runs the calls, and gives the reply once it has been checked against the API's rules.
pub(crate) fn history(wire: &Wire, registry: &Registry, response: &Value) -> Value {
    let (format, calls) = (wire.format(), wire.calls(response).unwrap());
    let ids: Vec<_> = calls.iter().map(|call| json!(call.id())).collect();
    let mut messages = json!(wire.reply(response, &run(registry, calls)).unwrap());
    let context = format!("{format}: {messages}");
    let (mut replayed, mut answered) = (Vec::new(), Vec::new());
    visit(&mut messages, &mut |value| {
        if let Some((id, call)) = call_in(value) {
            let name = call["name"].as_str().unwrap();
            assert!(format == Ollama || is_word(name, "_-"), "{context}");
            let arguments = ["arguments", "input", "args"]
                .iter()
                .find_map(|key| call.get(key));
            let is_object = match arguments {
                None => format == Gemini,
                Some(Value::String(text)) if takes_text(format) => {
                    text.parse().is_ok_and(|value: Value| value.is_object())
                }
                Some(arguments) => arguments.is_object() && !takes_text(format),
            };
            assert!(is_object, "{context}");
            replayed.push(id.clone());
        }
        answered.extend(result_in(value).cloned());
        let is_unsigned =
            value.get("thoughtSignature").is_none() && value.get("signature").is_none();
        let is_blank = value["text"]
            .as_str()
            .is_some_and(|text| text.trim().is_empty());
        assert!(
            !(is_blank && is_unsigned && value["type"] != "output_text"),
            "{context}"
        );
        for key in ["content", "parts", "tool_calls"] {
            assert!(
                value["role"].is_null() || value[key] != json!([]),
                "{context}"
            );
        }
    });
    assert_eq!(answered, ids, "{context}");
    assert!(format == Mcp || replayed == ids, "{context}");
    let mut seen = HashSet::new();
    for id in &ids {
        let is_legal = match (format, id.as_str()) {
            (_, None) => matches!(format, Gemini | Ollama),
            (Anthropic | AnthropicStrict, Some(id)) => !id.is_empty() && is_spelt_with(id, "_-"),
            (Bedrock, Some(id)) => is_word(id, "_.:-"),
            (_, Some(id)) => format == Mcp || !id.trim().is_empty(),
        };
        assert!(
            is_legal && (id.is_null() || seen.insert(id.to_string())),
            "{context}"
        );
    }
    messages
}

fn takes_text(format: Format) -> bool {
    !matches!(
        format,
        Anthropic | AnthropicStrict | Gemini | Bedrock | Ollama
    )
}

fn is_word(text: &str, punctuation: &str) -> bool {
    (1..=64).contains(&text.len()) && is_spelt_with(text, punctuation)
}

fn is_spelt_with(text: &str, punctuation: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// The id and the body of a call that is not addressed to other tools.
fn call_in(value: &Value) -> Option<(&Value, &Value)> {
    let found = match value["type"].as_str() {
        Some("tool_use") => (&value["id"], value),
        Some("function_call") => (&value["call_id"], value),
        _ if value["function"].is_object() => (&value["id"], &value["function"]),
        _ if value["toolUse"].is_object() => (&value["toolUse"]["toolUseId"], &value["toolUse"]),
        _ => (&value.get("functionCall")?["id"], &value["functionCall"]),
    };
    (value["namespace"].is_null() && value["toolset_name"].is_null()).then_some(found)
}

fn result_in(value: &Value) -> Option<&Value> {
    match value["type"].as_str() {
        Some("tool_result") => Some(&value["tool_use_id"]),
        Some("function_call_output") => Some(&value["call_id"]),
        _ if value["role"] == "tool" => Some(&value["tool_call_id"]),
        _ if value["jsonrpc"].is_string() => Some(&value["id"]),
        _ if value["toolResult"].is_object() => Some(&value["toolResult"]["toolUseId"]),
        _ => Some(&value.get("functionResponse")?["id"]),
    }
}
