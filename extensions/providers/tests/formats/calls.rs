use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{LossKind, Wire, WireError};

use crate::support::*;
use crate::vendor::{SAID, cut_off, response};

fn raised(wire: &Wire, text: &str) -> String {
    call(wire, text).arguments().to_string()
}

#[test]
fn mapped_names_are_distinct_and_come_back() {
    let long = "a".repeat(70);
    let names = [
        "garden.water",
        "garden_water",
        "garden:water",
        "9lives",
        &format!("{long}1"),
        &format!("{long}2"),
    ];
    let declarations = names.map(|name| declare(name, json!({})));
    for format in models().filter(|format| *format != Ollama) {
        let wire = Wire::new(format, &declarations).unwrap();
        let calls: Vec<_> = sent(&wire)
            .iter()
            .map(|tool| (tool["name"].as_str().unwrap(), "{}"))
            .collect();
        assert!(calls.iter().all(|(name, _)| name.len() <= 64
            && !name.contains(['.', ':'])
            && !name.starts_with('9')));
        assert_eq!(calls[1].0, "garden_water");
        let back = wire.calls(&response(format, &calls)).unwrap();
        assert_eq!(
            back.iter().map(|call| call.tool()).collect::<Vec<_>>(),
            names
        );
    }
}

#[test]
fn the_models_own_text_is_kept_unless_something_is_undone() {
    let wire = wire(
        OpenAiChatStrict,
        &declare(
            "a",
            json!({"n": {"type": "integer"}, "note": {"type": "string"}}),
        ),
    );
    for text in [
        r#"{ "n": 1.0,  "note": "a" }"#,
        r#"{"n": 1, "n": 2, "note": null}"#,
        r#"{"note": null, "n": 1"#,
        "[1]",
        &"[".repeat(100_000),
    ] {
        assert_eq!(raised(&wire, text), text);
    }
    assert_eq!(
        raised(
            &wire,
            r#"{"n": 123456789012345678901234567890, "note": null}"#
        ),
        r#"{"n":123456789012345678901234567890}"#
    );
    assert_eq!(raised(&wire, " "), "{}");
}

#[test]
fn a_key_in_two_pairs_is_refused() {
    let call = call(
        &zoo_wire(Gemini, "string_map"),
        r#"{"value": [{"key": "a", "value": 1}, {"key": "a", "value": 2}]}"#,
    );
    assert!(run(&zoo(), vec![call])[0].text().contains("given twice"));
}

#[test]
fn a_field_that_can_be_cleared_keeps_null_apart_from_omitted() {
    for &format in Format::ALL {
        let wire = zoo_wire(format, "nullable_parameters");
        assert_eq!(raised(&wire, r#"{"note":null}"#), r#"{"note":null}"#);
        let forces_null = matches!(format, OpenAiChatStrict | OpenAiResponsesStrict);
        assert_eq!(loses(&wire, LossKind::NotStrict), forces_null);
        assert!(schema(&wire).get("required").is_none());
    }
}

#[test]
fn a_forced_null_is_dropped_even_beside_a_mistake() {
    let wire = zoo_wire(OpenAiChatStrict, "internal_enum");
    let text = r#"{"value":{"method":"card","last4":[],"parts":null}}"#;
    assert_eq!(
        raised(&wire, text),
        r#"{"value":{"method":"card","last4":[]}}"#
    );
}

#[test]
fn names_are_restored_below_the_cut_of_a_recursive_type() {
    let wire = wire(Bedrock, &crate::declarations::foreign()[3]);
    let nest = |key: &str| {
        (0..6)
            .fold(json!({key: 1}), |inner, _| json!({"next": inner}))
            .to_string()
    };
    assert_eq!(raised(&wire, &nest("a_b")), nest("a b"));
}

#[test]
fn a_response_that_was_cut_off_runs_nothing() {
    for format in models() {
        let wire = wire(format, &declare("a", json!({})));
        let cut = cut_off(format, response(format, &[("a", "{}"), ("a", "")]));
        assert!(
            matches!(wire.calls(&cut), Err(WireError::CutOff { .. })),
            "{format}"
        );
        assert_eq!(wire.text(&cut).unwrap(), SAID);
        assert!(
            wire.calls(&cut_off(format, response(format, &[])))
                .unwrap()
                .is_empty()
        );
    }
}

#[test]
fn an_error_body_gives_the_vendors_words_and_code() {
    for (body, wanted) in [
        (
            json!({"error": {"message": "Slow down.", "type": "rate_limit_error"}}),
            Some("rate_limit_error"),
        ),
        (
            json!([{"error": {"code": 429, "message": "Slow down.", "status": "RESOURCE_EXHAUSTED"}}]),
            Some("RESOURCE_EXHAUSTED"),
        ),
        (
            json!({"error": {"code": 429, "message": "Slow down."}}),
            None,
        ),
        (json!({"error": "Slow down."}), None),
        (json!({"message": "Slow down."}), None),
        (
            json!({"throttlingException": {"message": "Slow down."}}),
            Some("throttlingException"),
        ),
        (
            json!({"type": "error", "code": "busy", "message": "Slow down."}),
            Some("busy"),
        ),
    ] {
        for &format in Format::ALL {
            let wire = Wire::new(format, &[]).unwrap();
            for error in [
                wire.calls(&body).unwrap_err(),
                wire.stream().push(&body).unwrap_err(),
            ] {
                assert!(
                    matches!(&error, WireError::Vendor { code, message, .. }
                        if message == "Slow down." && code.as_deref() == wanted),
                    "{error}"
                );
            }
        }
    }
    let gemini = Wire::new(Gemini, &[]).unwrap();
    for body in [
        json!({"promptFeedback": {"blockReason": "SAFETY"}}),
        json!({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}),
    ] {
        assert!(matches!(gemini.calls(&body), Err(WireError::Vendor { .. })));
    }
}

#[test]
fn another_apis_response_is_malformed() {
    for &format in Format::ALL {
        let wire = Wire::new(format, &[]).unwrap();
        let own = response(format, &[("a", "{}")]);
        let others = Format::ALL
            .iter()
            .map(|other| response(*other, &[("a", "{}")]))
            .filter(|other| *other != own);
        for other in others.chain([Value::Null, json!({}), json!("<html>")]) {
            assert!(
                matches!(wire.calls(&other), Err(WireError::Malformed { .. })),
                "{format}: {other}"
            );
        }
    }
}
