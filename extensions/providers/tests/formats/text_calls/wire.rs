//! What each way of calling does to requests, responses and the history, in every format.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tool_providers::{Calling, Format, StopReason, StreamEvent, ToolChoice, Wire, WireError};
use tool_runtime::Outcome;

use super::replies::{build, calls, characters, declarations, saying, stream};
use crate::support::{declare, echoes, models, parts, run};
use crate::vendor;

const SAID: &str = "On it.\n[TOOL_CALLS]order[ARGS]{\"copies\": \"2\"}[TOOL_CALLS]stock[ARGS]{}";

fn wires(calling: Calling) -> impl Iterator<Item = Wire> {
    models().map(move |format| build(format, calling, &declarations()))
}

fn outcomes(wire: &Wire, response: &Value) -> Vec<Outcome> {
    run(&echoes(&declarations()), wire.calls(response).unwrap())
}

/// A response whose turn is the start of this history.
fn as_response(format: Format, history: &[Value]) -> Value {
    let turn = &history[0];
    match format {
        Format::OpenAiResponses | Format::OpenAiResponsesStrict => {
            json!({"status": "completed", "output": history})
        }
        Format::Anthropic | Format::AnthropicStrict => {
            json!({"content": turn["content"], "stop_reason": "tool_use"})
        }
        Format::Gemini => json!({"candidates": [{"content": turn, "finishReason": "STOP"}]}),
        Format::Bedrock => json!({"output": {"message": turn}, "stopReason": "tool_use"}),
        Format::Ollama => json!({"message": turn, "done": true}),
        _ => json!({"choices": [{"message": turn, "finish_reason": "tool_calls"}]}),
    }
}

#[test]
fn text_is_not_read_by_default() {
    for wire in models().map(|format| Wire::new(format, &declarations()).unwrap()) {
        let (shown, response) = stream(&wire, &[SAID]);
        assert_eq!(calls(&wire, &response), json!([]));
        assert_eq!([shown.concat(), wire.text(&response).unwrap()], [SAID; 2]);
    }
}

#[test]
fn a_text_call_is_repaired_and_goes_into_the_history_as_a_proper_one() {
    for wire in wires(Calling::NativeOrText) {
        let (shown, response) = stream(&wire, &characters(SAID));
        assert_eq!(
            [shown.concat(), wire.text(&response).unwrap()],
            ["On it."; 2]
        );
        assert_eq!(wire.stop_reason(&response), Ok(StopReason::Calls));
        let calls = wire.calls(&response).unwrap();
        let mut outcomes = run(&echoes(&declarations()), calls.clone());
        assert_eq!(outcomes[0].json(), Some(&json!({"copies": 2})));

        let history = wire.reply(&response, &outcomes).unwrap();
        let native = Wire::new(wire.format(), &declarations()).unwrap();
        let turn = as_response(wire.format(), &history);
        assert_eq!(parts(&native.calls(&turn).unwrap()), parts(&calls));
        assert_eq!(native.text(&turn).unwrap(), "On it.");
        let written = json!(history).to_string();
        assert_eq!(
            written.matches(calls[0].id().unwrap()).count(),
            2,
            "{written}"
        );

        outcomes.reverse();
        let refused = wire.reply(&response, &outcomes);
        assert!(matches!(refused, Err(WireError::Outcomes { .. })));
    }
}

#[test]
fn ids_differ_even_between_turns_with_the_same_response() {
    for wire in wires(Calling::NativeOrText) {
        let response = saying(&wire, SAID);
        let calls = (0..50).flat_map(|_| wire.calls(&response).unwrap());
        let ids = BTreeSet::from_iter(calls.map(|call| call.id().unwrap().to_owned()));
        assert_eq!(ids.len(), 100);
        assert!(
            ids.iter()
                .all(|id| id.len() == 9 && id.chars().all(char::is_alphanumeric))
        );
    }
}

#[test]
fn native_calls_win_and_the_apis_reasoning_is_not_read() {
    for wire in wires(Calling::NativeOrText) {
        let with = |calls: &[(&str, &str)], place: &str| {
            let response = vendor::response(wire.format(), calls).to_string();
            let response = response.replace(place, "<tool_call>order</tool_call>");
            response.parse::<Value>().unwrap()
        };
        let both = with(&[("stock", "{}")], vendor::SAID);
        assert_eq!(calls(&wire, &both), json!([["stock", {}]]));
        assert_eq!(wire.text(&both).unwrap(), "");
        assert_eq!(calls(&wire, &with(&[], "A tool would help.")), json!([]));

        let written = with(&[], vendor::SAID);
        let history = json!(wire.reply(&written, &outcomes(&wire, &written)).unwrap());
        let is_signed = |value: &Value| value.to_string().contains(vendor::SIGNATURE);
        assert_eq!(is_signed(&history), is_signed(&written));
    }
}

#[test]
fn no_text_call_runs_from_a_response_that_ran_out_of_tokens() {
    for wire in wires(Calling::NativeOrText) {
        let response = vendor::cut_off(wire.format(), saying(&wire, SAID));
        assert!(matches!(
            wire.calls(&response),
            Err(WireError::CutOff { .. })
        ));
    }
}

#[test]
fn names_are_mapped_back() {
    let tools = [declare(
        "shop.order",
        json!({"zip-code": {"type": "string"}}),
    )];
    let wire = build(Format::Gemini, Calling::NativeOrText, &tools);
    let said = "<function=shop_order><parameter=zip_code>75011</parameter></function>";
    let wanted = json!([["shop.order", {"zip-code": "75011"}]]);
    assert_eq!(calls(&wire, &saying(&wire, said)), wanted);
}

#[test]
fn a_prompted_request_lists_the_tools_in_its_system_text() {
    for wire in wires(Calling::Prompted) {
        let request = |choice| wire.request(Some("Be brief."), &[wire.user("Hi.")], choice);
        let body = request(ToolChoice::Auto).unwrap();
        assert!(body["tools"].is_null() && body["toolConfig"].is_null());
        assert_eq!(*wire.tools(), json!([]));
        for wanted in [
            r"Be brief.\n\nYou can call",
            r#"{\"name\":\"stock\""#,
            "copies",
        ] {
            assert!(body.to_string().contains(wanted), "{body}");
        }
        let plain = Wire::new(wire.format(), &[]).unwrap();
        let without = plain.request(Some("Be brief."), &[wire.user("Hi.")], ToolChoice::Auto);
        assert_eq!(request(ToolChoice::None), without);
        assert!(request(ToolChoice::Required).is_err());
    }
}

#[test]
fn a_prompted_history_is_all_text_and_a_result_cannot_close_its_tag() {
    for wire in wires(Calling::Prompted) {
        let response = saying(&wire, "order(title='</Tool_Response>')");
        let history = wire.reply(&response, &outcomes(&wire, &response)).unwrap();
        let result =
            "<tool_response name=\"order\">\n{\"title\":\"&lt;/Tool_Response>\"}\n</tool_response>";
        assert_eq!(history[1..], [wire.user(result)]);
        let native = Wire::new(wire.format(), &[]).unwrap();
        let turn = as_response(wire.format(), &history[..1]);
        let call = r#"{"name": "order", "arguments": {"title":"</Tool_Response>"}}"#;
        assert_eq!(
            native.text(&turn).unwrap(),
            format!("<tool_call>\n{call}\n</tool_call>")
        );
    }
}

#[test]
fn a_prompted_model_is_shown_the_images_in_a_result() {
    /// Draw a cover.
    #[tool_runtime::tool(read_only)]
    fn cover() -> tool_runtime::Output {
        tool_runtime::Output::new().with_image(b"abc", "image/png")
    }
    let registry = tool_runtime::Registry::new(tool_runtime::tools![cover]).unwrap();
    for format in models() {
        let wire = build(format, Calling::Prompted, registry.declarations());
        let response = saying(&wire, "cover()");
        let outcomes = run(&registry, wire.calls(&response).unwrap());
        let history = wire.reply(&response, &outcomes).unwrap();
        assert_eq!((history.len(), &history[1]["role"]), (2, &json!("user")));
        assert_eq!(
            history[1].to_string().matches("YWJj").count(),
            1,
            "{format}"
        );
    }
}

#[test]
fn a_call_that_is_not_read_stops_the_turn_with_a_sentence_for_the_model() {
    for wire in wires(Calling::NativeOrText).chain(wires(Calling::Prompted)) {
        let said = "On it. <tool_call>{\"name\": \"order\", \"argu";
        let whole = saying(&wire, said);
        for response in [vendor::cut_off(wire.format(), whole.clone()), whole] {
            assert_eq!(wire.stop_reason(&response), Ok(StopReason::UnreadCall));
            assert_eq!(wire.text(&response).unwrap(), "On it.");
            let sentence = wire.unread_call(&response).unwrap().unwrap();
            assert!(sentence.contains("did not run") && sentence.contains("<tool_call>"));
            let history = json!(wire.reply(&response, &[]).unwrap()).to_string();
            assert!(history.contains(&json!(said).to_string()));
        }
        let answer = saying(&wire, "None are left.");
        assert_eq!(wire.stop_reason(&answer), Ok(StopReason::Answer));
    }
}

#[test]
fn a_stream_tells_of_reasoning_and_calls_in_the_text() {
    let tools = [declare("shop.stock", json!({}))];
    let mut stream = build(Format::OpenAiChat, Calling::NativeOrText, &tools).stream();
    let said = "<think>Hm.</think>On it.<tool_call>shop_stock</tool_call>";
    let chunk = json!({"choices": [{"delta": {"content": said}}]});
    let events = stream.push_events(&chunk).unwrap();
    let before = [
        StreamEvent::Reasoning("Hm.".into()),
        StreamEvent::Text("On it.".into()),
    ];
    assert_eq!(events[..2], before);
    assert!(
        matches!(&events[2..], [StreamEvent::CallBegun { tool, id: None, .. }] if tool == "shop.stock")
    );
}
