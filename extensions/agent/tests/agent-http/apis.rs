//! What each API sends for a call of `note`, and for an answer.

use serde_json::{Value, json};
use tool_providers::Format;

use crate::mock::Answer;

pub(crate) const FORMATS: [Format; 9] = [
    Format::OpenAiChat,
    Format::OpenAiChatStrict,
    Format::LlamaCpp,
    Format::OpenAiResponses,
    Format::OpenAiResponsesStrict,
    Format::Anthropic,
    Format::AnthropicStrict,
    Format::Gemini,
    Format::Ollama,
];

pub(crate) const WORDS: [&str; 2] = ["Noted: ", "2 €."];

pub(crate) struct Reply {
    format: Format,
    whole: Value,
    /// Only the last says that the reply is finished.
    chunks: Vec<Value>,
}

impl Reply {
    pub(crate) fn call(format: Format) -> Self {
        Self::new(format, true)
    }

    pub(crate) fn answer(format: Format) -> Self {
        Self::new(format, false)
    }

    fn new(format: Format, is_call: bool) -> Self {
        let (whole, chunks) = match format {
            Format::OpenAiResponses | Format::OpenAiResponsesStrict => responses(is_call),
            Format::Anthropic | Format::AnthropicStrict => anthropic(is_call),
            Format::Gemini => gemini(is_call),
            Format::Ollama => ollama(is_call),
            _ => chat(is_call),
        };
        Self {
            format,
            whole,
            chunks,
        }
    }

    pub(crate) fn whole(&self) -> Answer {
        Answer::json(200, &self.whole)
    }

    pub(crate) fn streamed(&self) -> Answer {
        stream(self.format, &self.chunks)
    }

    /// The stream without its last chunk. A call's arguments are all there.
    pub(crate) fn unfinished(&self) -> Answer {
        stream(self.format, &self.chunks[..self.chunks.len() - 1])
    }
}

pub(crate) fn stream(format: Format, chunks: &[Value]) -> Answer {
    let frame = |chunk: &Value| match (format, chunk["type"].as_str()) {
        (Format::Ollama, _) => format!("{chunk}\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {chunk}\n\n"),
        (_, None) => format!(": keep-alive\r\n\r\ndata: {chunk}\r\n\r\n"),
    };
    let kind = match format {
        Format::Ollama => "application/x-ndjson",
        _ => "text/event-stream; charset=utf-8",
    };
    Answer::new(200, kind, chunks.iter().map(frame).collect::<String>())
}

fn arguments() -> Value {
    json!({"text": "2 €"})
}

fn chat(is_call: bool) -> (Value, Vec<Value>) {
    let function = json!({"name": "note", "arguments": arguments().to_string()});
    let call = json!({"index": 0, "id": "c1", "type": "function", "function": function});
    let called = json!({"role": "assistant", "tool_calls": [call]});
    let said = |text: &str| json!({"role": "assistant", "content": text});
    let (message, deltas, reason) = match is_call {
        true => (called.clone(), vec![called], "tool_calls"),
        false => (said(&WORDS.concat()), WORDS.map(said).into(), "stop"),
    };
    let deltas = deltas.into_iter();
    let chunks = deltas.map(|delta| json!({"choices": [{"index": 0, "delta": delta}]}));
    let last = json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]});
    let whole = json!({"choices": [{"index": 0, "message": message, "finish_reason": reason}]});
    (whole, chunks.chain([last]).collect())
}

fn responses(is_call: bool) -> (Value, Vec<Value>) {
    let item = match is_call {
        true => {
            json!({"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "note", "arguments": arguments().to_string()})
        }
        false => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": WORDS.concat()}]})
        }
    };
    let words = WORDS.iter().filter(|_| !is_call);
    let deltas = words.map(|text| json!({"type": "response.output_text.delta", "delta": text}));
    let done = json!({"type": "response.output_item.done", "output_index": 0, "item": item});
    let whole = json!({"status": "completed", "output": [item]});
    let last = json!({"type": "response.completed", "response": whole});
    (whole, deltas.chain([done, last]).collect())
}

fn anthropic(is_call: bool) -> (Value, Vec<Value>) {
    let call = |input| json!({"type": "tool_use", "id": "c1", "name": "note", "input": input});
    let said = |text: &str| json!({"type": "text", "text": text});
    let input = json!({"type": "input_json_delta", "partial_json": arguments().to_string()});
    let words = WORDS.map(|text| json!({"type": "text_delta", "text": text}));
    let (block, start, deltas, reason) = match is_call {
        true => (call(arguments()), call(json!({})), vec![input], "tool_use"),
        false => (said(&WORDS.concat()), said(""), words.into(), "end_turn"),
    };
    let mut chunks = vec![
        json!({"type": "message_start", "message": {"role": "assistant", "content": []}}),
        json!({"type": "content_block_start", "index": 0, "content_block": start}),
        json!({"type": "ping"}),
    ];
    for delta in deltas {
        chunks.push(json!({"type": "content_block_delta", "index": 0, "delta": delta}));
    }
    chunks.push(json!({"type": "content_block_stop", "index": 0}));
    chunks.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}}));
    let whole = json!({"role": "assistant", "content": [block], "stop_reason": reason});
    (whole, chunks)
}

fn gemini(is_call: bool) -> (Value, Vec<Value>) {
    let parts = match is_call {
        true => vec![json!({"functionCall": {"name": "note", "args": arguments()}})],
        false => WORDS.map(|text| json!({"text": text})).into(),
    };
    let content = |parts: &[Value]| json!({"role": "model", "parts": parts});
    let chunks = (parts.chunks(1)).map(|part| json!({"candidates": [{"content": content(part)}]}));
    let last = json!({"candidates": [{"finishReason": "STOP"}]});
    let whole = json!({"candidates": [{"content": content(&parts), "finishReason": "STOP"}]});
    (whole, chunks.chain([last]).collect())
}

fn ollama(is_call: bool) -> (Value, Vec<Value>) {
    let call = json!({"function": {"name": "note", "arguments": arguments()}});
    let called = json!({"role": "assistant", "content": "", "tool_calls": [call]});
    let said = |text: &str| json!({"role": "assistant", "content": text});
    let (message, pieces) = match is_call {
        true => (called.clone(), vec![called]),
        false => (said(&WORDS.concat()), WORDS.map(said).into()),
    };
    let chunks = (pieces.into_iter()).map(|piece| json!({"message": piece, "done": false}));
    let done = |message| json!({"message": message, "done": true, "done_reason": "stop"});
    (done(message), chunks.chain([done(said(""))]).collect())
}
