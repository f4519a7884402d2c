//! Reads any text as a model's reply, whole and streamed.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};
use tool_providers::{Calling, Format, Wire};
use tool_runtime::Declaration;

static WIRE: LazyLock<Wire> = LazyLock::new(|| {
    let properties = json!({"s": {"type": "string"}, "n": {"type": ["integer", "null"]}, "o": {}});
    let schema = json!({"type": "object", "properties": properties});
    let tools = ["f", "tide"].map(|name| Declaration::new(name, "Do it.", schema.clone()));
    let builder = Wire::builder(Format::OpenAiChat, &tools);
    builder.calling(Calling::NativeOrText).build().unwrap()
});

fn response(text: &str) -> Value {
    json!({"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]})
}

fn calls(text: &str) -> Vec<(String, String)> {
    let calls = WIRE.calls(&response(text)).unwrap_or_default().into_iter();
    calls
        .map(|call| (call.tool().to_owned(), call.arguments().to_string()))
        .collect()
}

fn streamed(text: &str, size: usize) -> String {
    let (mut stream, mut shown) = (WIRE.stream(), String::new());
    for piece in Vec::from_iter(text.chars()).chunks(size) {
        let chunk = json!({"choices": [{"delta": {"content": String::from_iter(piece)}}]});
        shown += &stream.push(&chunk).unwrap();
    }
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    shown + &stream.push(&end).unwrap()
}

fuzz_target!(|text: &str| {
    let shown = streamed(text, text.len().max(1));
    assert_eq!(streamed(text, 1 + text.len() % 5), shown);
    // A stream cannot take back what a lone closer later proves to be reasoning.
    let whole = WIRE.text(&response(text)).unwrap();
    let closers = ["</think>", "[/THINK]", "<channel|>"];
    if closers.iter().any(|closer| text.contains(closer)) {
        assert!(shown.ends_with(&whole));
    } else {
        assert_eq!(shown, whole);
    }
    for (name, arguments) in calls(text) {
        assert!(arguments.starts_with('{'));
        let call = format!(r#"{{"name":{},"arguments":{arguments}}}"#, json!(name));
        assert_eq!(calls(&format!("<tool_call>{call}")), [(name, arguments)]);
    }
    if !text.contains("</think>") {
        assert_eq!(calls(&format!("<think>{text}")), []);
    }
});
