//! Stop reasons, and the events of a stream.

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{StopReason, StreamEvent, WireError};

use crate::broken::*;
use crate::support::models;
use crate::vendor::{SAID, chunks, response};

fn ended(format: Format, calls: &[(&str, &str)], reason: &str) -> Value {
    let mut response = response(format, calls);
    end_with(&mut response, &json!(reason));
    response
}

#[test]
fn a_stop_reason_means_the_same_in_every_format() {
    for format in models() {
        let wire = garden(format);
        let stop = |calls, reason| wire.stop_reason(&ended(format, calls, reason));
        let call = &[("sow", "{}")][..];
        assert_eq!(stop(&[], "stop"), Ok(StopReason::Answer));
        assert_eq!(stop(&[], "tool_calls"), Ok(StopReason::Answer));
        assert_eq!(stop(call, "stop"), Ok(StopReason::Calls));
        assert_eq!(stop(&[], "max_tokens"), Ok(StopReason::CutOff));
        assert!(matches!(
            stop(call, "max_tokens"),
            Err(WireError::CutOff { .. })
        ));
        assert_eq!(stop(call, "content_filter"), Ok(StopReason::Refused));
        assert!(wire.calls(&ended(format, call, "content_filter")).is_err());
    }
}

#[test]
fn a_refusal_that_ends_like_an_answer_is_a_refusal() {
    let chat = json!({"choices": [{"finish_reason": "stop", "message": {"refusal": "No."}}]});
    let message = json!({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]});
    let responses = json!({"status": "completed", "output": [message]});
    let filtered = json!({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}, "output": []});
    for (format, response) in [
        (OpenAiChat, chat),
        (OpenAiResponses, responses),
        (OpenAiResponses, filtered),
    ] {
        assert_eq!(
            garden(format).stop_reason(&response),
            Ok(StopReason::Refused)
        );
    }
}

#[test]
fn a_failed_response_is_no_answer_whatever_it_says() {
    for format in models() {
        for reason in [
            "failed",
            "abort",
            "repetition",
            "insufficient_system_resource",
            "malformed_tool_use",
        ] {
            let (wire, response) = (garden(format), ended(format, &[], reason));
            assert!(
                matches!(wire.calls(&response), Err(WireError::CutOff { .. })),
                "{format}"
            );
            assert!(wire.stop_reason(&response).is_err());
            assert_eq!(wire.text(&response).unwrap(), SAID);
        }
    }
}

#[test]
fn without_a_known_reason_only_whole_arguments_run() {
    for format in models() {
        for (text, runs) in [
            (r#"{"n": 1}"#, true),
            ("{}", true),
            ("", false),
            (r#"{"n": 1"#, false),
        ] {
            let mut response = write(format, &[(json!("a"), "sow", text)], None);
            let mut unknown = response.clone();
            end_with(&mut response, &Value::Null);
            assert_eq!(
                garden(format).calls(&response).is_ok(),
                runs,
                "{format} {text}"
            );
            end_with(&mut unknown, &json!("new_reason"));
            let is_copied = matches!(format, Ollama) || unknown["choices"].is_array();
            assert_eq!(
                garden(format).calls(&unknown).is_ok(),
                runs && is_copied,
                "{format} {text}"
            );
        }
    }
}

#[test]
fn a_later_ordinary_end_does_not_hide_an_early_one() {
    for format in [OpenAiChat, Anthropic, Gemini, Bedrock, Ollama] {
        let mut chunks = chunks(format, &[("sow", "")], &[9]);
        let last = chunks.last().unwrap().clone();
        end_with(chunks.last_mut().unwrap(), &json!("max_tokens"));
        chunks.push(last);
        let wire = garden(format);
        assert!(
            wire.calls(&gather(&wire, &chunks).unwrap()).is_err(),
            "{format}"
        );
    }
}

#[test]
fn a_paused_turn_can_be_sent_back() {
    let (wire, paused) = (garden(Anthropic), ended(Anthropic, &[], "pause_turn"));
    assert_eq!(wire.stop_reason(&paused), Ok(StopReason::Paused));
    assert_eq!(
        wire.reply(&paused, &[]).unwrap(),
        [json!({"role": "assistant", "content": paused["content"]})]
    );
}

#[test]
fn a_stream_gives_reasoning_then_text_then_each_call_once() {
    for format in models() {
        let mut chunks = chunks(format, &[("shed_lock", r#"{"n": 1}"#), ("sow", "{}")], &[3]);
        if matches!(format, OpenAiResponses | OpenAiResponsesStrict) {
            chunks.insert(1, json!({"type": "response.reasoning_summary_text.delta", "delta": "A tool would help."}));
        }
        let (mut stream, mut seen) = (garden(format).stream(), String::new());
        let mut reasoning = String::new();
        for event in chunks
            .iter()
            .flat_map(|chunk| stream.push_events(chunk).unwrap())
        {
            match event {
                StreamEvent::Reasoning(more) if seen.is_empty() => reasoning += &more,
                StreamEvent::Text(more) => seen += &more,
                StreamEvent::CallBegun { tool, id, .. } => {
                    seen += &format!(" {tool} {}", id.unwrap())
                }
                other => panic!("{format}: {other:?}"),
            }
        }
        let first = if format == Ollama {
            "shed_lock"
        } else {
            "shed.lock"
        };
        assert_eq!(seen, format!("{SAID} {first} c0 sow c1"), "{format}");
        assert_eq!(reasoning, "A tool would help.", "{format}");
    }
}
