use serde_json::{Value, json};
use tool_providers::Format::*;
use tool_providers::{Wire, WireError};

use crate::support::*;
use crate::vendor::chunks;

fn gather(wire: &Wire, chunks: &[Value]) -> Result<Value, WireError> {
    let mut stream = wire.stream();
    for chunk in chunks {
        // The failure must come from `finish` too.
        let _ = stream.push(chunk);
    }
    stream.finish()
}

#[test]
fn a_stream_that_stops_early_or_fails_gives_no_response() {
    for format in models() {
        let wire = Wire::new(format, &[]).unwrap();
        let mut chunks = chunks(format, &[("a", r#"{"n": 1}"#)], &[3]);
        for end in 0..chunks.len() {
            assert!(
                matches!(gather(&wire, &chunks[..end]), Err(WireError::CutOff { .. })),
                "{format}"
            );
        }
        chunks.insert(2, json!({"error": {"message": "Overloaded."}}));
        assert_eq!(
            gather(&wire, &chunks).unwrap_err().to_string(),
            "the API answered with an error: Overloaded."
        );
    }
}

#[test]
fn streamed_text_reaches_the_runtime_as_written() {
    let declarations = [declare("a", json!({"n": {"type": "integer"}}))];
    for format in [Anthropic, Bedrock] {
        let wire = wire(format, &declarations[0]);
        for text in [
            r#"{"n": 1, "n": 2}"#,
            r#"{"n": 123456789012345678901234567890}"#,
            r#"{"n": 1"#,
        ] {
            let response = gather(&wire, &chunks(format, &[("a", text)], &[2])).unwrap();
            let calls = wire.calls(&response).unwrap();
            assert_eq!(calls[0].arguments().to_string(), text);
            let turn = wire
                .reply(&response, &run(&echoes(&declarations), calls))
                .unwrap()
                .remove(0);
            let block = &turn["content"][2];
            assert!(block.get("toolUse").unwrap_or(block)["input"].is_object());
        }
    }
}

#[test]
fn chat_calls_are_told_apart_by_id_where_the_index_does_not() {
    let wire = Wire::new(OpenAiChat, &[]).unwrap();
    for index in [Value::Null, json!(0), json!(u64::MAX)] {
        let piece = |id: &str, text: &str| {
            let call = json!({"index": index, "id": id, "function": {"name": "a", "arguments": text}, "extra_content": "signed"});
            json!({"choices": [{"delta": {"tool_calls": [call]}}]})
        };
        let end = json!({"choices": [{"finish_reason": "stop"}]});
        let usage = json!({"choices": [], "usage": {"total_tokens": 7}});
        let response = gather(
            &wire,
            &[piece("x", "{"), piece("x", "}"), piece("y", ""), end, usage],
        )
        .unwrap();
        let wanted = ["x", "y"].map(|id| ("a".to_owned(), "{}".to_owned(), Some(id.to_owned())));
        assert_eq!(parts(&wire.calls(&response).unwrap()), wanted);
        assert_eq!(response["usage"]["total_tokens"], 7);
        assert_eq!(
            response["choices"][0]["message"]["tool_calls"][0]["extra_content"],
            "signed"
        );
    }
}
