//! Writes responses and reads histories in each format, without the code under test.

use serde_json::{Value, json};
use tool_agent::{Format, Scripted};

pub(crate) const FORMATS: [Format; 6] = [
    Format::OpenAiChat,
    Format::OpenAiResponses,
    Format::Anthropic,
    Format::Gemini,
    Format::Bedrock,
    Format::Ollama,
];

/// A response with text, or with calls such as `refund 5`. It took 10 tokens in and 3 out.
pub(crate) fn response(format: Format, text: &str, calls: &[&str]) -> Value {
    let calls = calls.iter().enumerate().map(|(position, call)| {
        let (name, n) = call.split_once(' ').unwrap();
        let id = format!("{}-{n}-{position}", name.replace('.', "_"));
        let input = json!({"n": n.parse::<i64>().unwrap()});
        match format {
            Format::OpenAiChat => json!({"id": id, "type": "function", "function": {"name": name, "arguments": input.to_string()}}),
            Format::OpenAiResponses => json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()}),
            Format::Anthropic => json!({"type": "tool_use", "id": id, "name": name, "input": input}),
            Format::Gemini => json!({"functionCall": {"id": id, "name": name, "args": input}}),
            Format::Bedrock => json!({"toolUse": {"toolUseId": id, "name": name, "input": input}}),
            _ => json!({"id": id, "function": {"name": name, "arguments": input}}),
        }
    });
    let calls: Vec<_> = calls.collect();
    let end = |with_calls, without| {
        if calls.is_empty() {
            without
        } else {
            with_calls
        }
    };
    let blocks = |text: Value| {
        if calls.is_empty() {
            vec![text]
        } else {
            calls.clone()
        }
    };
    let message = json!({"role": "assistant", "content": text, "tool_calls": calls});
    match format {
        Format::OpenAiChat => json!({
            "choices": [{"finish_reason": end("tool_calls", "stop"), "message": message}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 3}}),
        Format::OpenAiResponses => json!({
            "status": "completed",
            "output": blocks(json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})),
            "usage": {"input_tokens": 10, "output_tokens": 3}}),
        Format::Anthropic => json!({
            "stop_reason": end("tool_use", "end_turn"), "content": blocks(json!({"type": "text", "text": text})),
            "usage": {"input_tokens": 4, "cache_read_input_tokens": 6, "output_tokens": 3}}),
        Format::Gemini => json!({
            "candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": blocks(json!({"text": text}))}}],
            "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 1, "thoughtsTokenCount": 2}}),
        Format::Bedrock => json!({
            "stopReason": end("tool_use", "end_turn"),
            "output": {"message": {"role": "assistant", "content": blocks(json!({"text": text}))}},
            "usage": {"inputTokens": 10, "outputTokens": 3}}),
        _ => {
            json!({"message": message, "done": true, "done_reason": "stop", "prompt_eval_count": 10, "eval_count": 3})
        }
    }
}

/// A model that makes these turns of calls, and then says "Done."
pub(crate) fn script(format: Format, turns: &[&[&str]]) -> Scripted {
    let calls = turns.iter().map(|calls| response(format, "", calls));
    Scripted::new(calls.chain([response(format, "Done.", &[])]))
}

/// Each result's call id and text. It panics unless every call is answered once, in order, before
/// anything else is said.
#[track_caller]
pub(crate) fn results_by_id(history: &[Value]) -> Vec<(String, String)> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let first = |entry: &Value, paths: &[&str]| {
        paths
            .iter()
            .find_map(|path| Some(entry.pointer(path)?.as_str()?.to_owned()))
    };
    let (mut waiting, mut results) = (Vec::new(), Vec::new());
    for message in history {
        let parts = ["tool_calls", "content", "parts"]
            .map(|key| list(&message[key]))
            .concat();
        let entries = if parts.is_empty() {
            vec![message.clone()]
        } else {
            parts
        };
        for entry in entries {
            let answers = [
                "/tool_call_id",
                "/tool_use_id",
                "/functionResponse/id",
                "/toolResult/toolUseId",
            ];
            let is_output = entry["type"] == "function_call_output";
            if let Some(id) = first(&entry, if is_output { &["/call_id"] } else { &answers }) {
                assert_eq!(waiting.first(), Some(&id), "{history:#?}");
                let texts = [
                    "/content",
                    "/content/0/text",
                    "/output",
                    "/output/0/text",
                    "/toolResult/content/0/text",
                    "/functionResponse/response/output",
                    "/functionResponse/response/error",
                ];
                results.push((waiting.remove(0), first(&entry, &texts).unwrap()));
            } else if let Some(id) = first(
                &entry,
                &["/id", "/call_id", "/functionCall/id", "/toolUse/toolUseId"],
            ) {
                waiting.push(id);
            } else {
                assert_eq!(waiting, [""; 0], "{history:#?}");
            }
        }
    }
    assert_eq!(waiting, [""; 0], "{history:#?}");
    results
}

#[track_caller]
pub(crate) fn results(history: &[Value]) -> Vec<String> {
    Vec::from_iter(results_by_id(history).into_iter().map(|result| result.1))
}

/// Each result up to its first colon, which for an error is its code.
#[track_caller]
pub(crate) fn endings(history: &[Value]) -> Vec<String> {
    let ending = |text: &String| text.split([':', '\n']).next().unwrap().to_owned();
    results(history).iter().map(ending).collect()
}

#[test]
fn the_reader_refuses_an_unanswered_call() {
    let call = response(Format::Anthropic, "", &["look 1"]);
    let history = [json!({"role": "assistant", "content": call["content"]})];
    assert!(std::panic::catch_unwind(|| results(&history)).is_err());
}
