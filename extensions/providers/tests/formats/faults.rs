//! What real servers send: one test for each kind of fault.

use std::fs;

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{StopReason, Wire, WireError};
use tool_runtime::Declaration;

use crate::broken::*;
use crate::support::{declare, echoes, models};
use crate::vendor::{SAID, SIGNATURE, chunks, response};

const ONE: &str = r#"{"n":1}"#;
const TWO: &str = r#"{"n":2}"#;

/// Gives `check` the calls that run and the history, for every format, whole and streamed.
fn everywhere(sent: &[Sent<'_>], check: impl Fn(Format, Vec<String>, String)) {
    for format in models() {
        let wire = garden(format);
        let streamed = gather(&wire, write(format, sent, Some(&[3])).as_array().unwrap());
        for response in [write(format, sent, None), streamed.unwrap()] {
            let history = history(&wire, &registry(), &response).to_string();
            check(format, asked(&wire, &response).unwrap(), history);
        }
    }
}

fn chat(deltas: &[Value]) -> Value {
    let chunks = deltas
        .iter()
        .map(|delta| json!({"choices": [{"delta": delta}]}));
    let end = json!({"choices": [{"finish_reason": "stop"}]});
    gather(&garden(OpenAiChat), &Vec::from_iter(chunks.chain([end]))).unwrap()
}

/// The calls in a stream of pieces, each an index, an id, a name and some arguments.
fn chat_calls(pieces: &[(u64, &str, &str, &str)]) -> Result<Vec<String>, WireError> {
    let delta = |(index, id, name, text): &(u64, &str, &str, &str)| json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": text}}]});
    asked(
        &garden(OpenAiChat),
        &chat(&Vec::from_iter(pieces.iter().map(delta))),
    )
}

fn sown(arguments: &[&str]) -> Vec<String> {
    arguments.iter().map(|text| shown("sow", text)).collect()
}

#[test]
fn broken_arguments_are_refused_and_replayed_as_an_object() {
    everywhere(
        &[(json!("a"), "sow", r#"{"n": "nor"#)],
        |format, _, history| {
            assert!(
                history.contains("cut off") && !history.contains("nor\""),
                "{format}: {history}"
            );
        },
    );
}

#[test]
fn repaired_arguments_are_replayed_as_they_ran() {
    for text in [
        r#"{"n":41,}"#,
        "```json\n{\"n\":41}\n```",
        r#""{\"n\":41}""#,
    ] {
        everywhere(&[(json!("a"), "sow", text)], |format, _, history| {
            assert_eq!(history.matches(":41}").count(), 2, "{format}: {history}");
        });
    }
}

#[test]
fn a_made_up_name_is_replayed_as_a_legal_one_that_no_tool_has() {
    everywhere(
        &[(json!("a"), "shed lock", "{}")],
        |format, asked, history| {
            assert_eq!(asked, ["shed lock {}"]);
            assert!(
                history.contains("UNKNOWN_TOOL") && !history.contains(r#""name":"shed_lock""#),
                "{format}: {history}"
            );
        },
    );
}

#[test]
fn blank_blocks_are_left_out_and_signed_ones_stay() {
    for format in models() {
        let mut response = response(format, &[("sow", ONE)]);
        visit(&mut response, &mut |value| {
            if value == SAID || value == "A tool would help." {
                *value = json!("");
            }
        });
        let history = history(&garden(format), &registry(), &response).to_string();
        assert_eq!(
            history.contains(SIGNATURE),
            response.to_string().contains(SIGNATURE)
        );
    }
    let parts = json!([{"text": "", "thoughtSignature": SIGNATURE}]);
    let signed = json!({"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]});
    assert_eq!(
        garden(Gemini).reply(&signed, &[]).unwrap()[0]["parts"],
        parts
    );
    let empty =
        json!({"choices": [{"message": {"role": "assistant", "content": null, "tool_calls": []}}]});
    assert!(garden(OpenAiChat).reply(&empty, &[]).unwrap().is_empty());
}

#[test]
fn a_repeated_call_runs_once() {
    let spellings = [ONE, r#"{ "n": 1 }"#, ""].map(|text| (json!("a"), "sow", text));
    everywhere(&spellings, |format, asked, _| {
        assert_eq!(asked, sown(&[ONE]), "{format}")
    });
    let distinct = ["a", "b"].map(|id| (json!(id), "sow", ONE));
    everywhere(&distinct, |format, asked, _| {
        assert_eq!(asked, sown(&[ONE, ONE]), "{format}")
    });
}

#[test]
fn calls_with_blank_or_equal_ids_each_get_their_own() {
    for id in [json!(""), json!("a"), json!(null), json!("sow:0/1")] {
        everywhere(
            &[(id.clone(), "sow", ONE), (id, "sow", TWO)],
            |format, asked, _| {
                assert_eq!(asked, sown(&[ONE, TWO]), "{format}");
            },
        );
    }
    let requests = write(Mcp, &[(json!(1), "sow", ONE), (json!(1), "sow", TWO)], None);
    assert!(matches!(
        garden(Mcp).calls(&requests),
        Err(WireError::Malformed { .. })
    ));
}

#[test]
fn a_generated_id_is_stable_and_differs_between_turns() {
    let id = |text| {
        let calls = garden(Anthropic).calls(&write(Anthropic, &[(json!(""), "sow", text)], None));
        calls.unwrap()[0].id().unwrap().to_owned()
    };
    assert_eq!(id(ONE), id(ONE));
    assert_ne!(id(ONE), id(TWO));
    assert!(id(ONE).len() == 9 && id(ONE).chars().all(char::is_alphanumeric));
}

#[test]
fn a_call_whose_id_or_index_changes_stays_one_call() {
    for pieces in [
        [
            (0, "a", "sow", ""),
            (0, "b", "", "{\"n\""),
            (0, "c", "", ":1}"),
        ],
        [
            (0, "a", "sow", ""),
            (0, "b", "sow", "{\"n\""),
            (0, "c", "sow", ":1}"),
        ],
        [
            (0, "a", "sow", ""),
            (1, "a", "", "{\"n\""),
            (2, "a", "", ":1}"),
        ],
        [
            (0, "a", "so", ""),
            (0, "", "w", "{\"n\""),
            (0, "", "", ":1}"),
        ],
        [
            (0, "a", "sow", "{}"),
            (0, "a", "sow", ONE),
            (0, "a", "sow", ""),
        ],
    ] {
        assert_eq!(chat_calls(&pieces), Ok(sown(&[ONE])), "{pieces:?}");
    }
    assert!(chat_calls(&[(0, "a", "sow", ""), (1, "", "", ONE)]).is_err());
}

#[test]
fn calls_that_share_an_index_and_an_id_stay_apart() {
    for id in ["", "a"] {
        let whole = [(0, id, "sow", ONE), (0, id, "sow", TWO)];
        let split = [
            (0, id, "sow", ""),
            (0, "", "", ONE),
            (0, id, "sow", ""),
            (0, "", "", TWO),
        ];
        assert_eq!(chat_calls(&whole), Ok(sown(&[ONE, TWO])));
        assert_eq!(chat_calls(&split), Ok(sown(&[ONE, TWO])));
    }
}

#[test]
fn a_call_that_begins_after_the_finish_reason_must_be_whole() {
    let mut chunks = chunks(OpenAiChat, &[("sow", ONE)], &[9]);
    let call = json!({"index": 1, "id": "b", "function": {"name": "sow", "arguments": ""}});
    chunks.push(json!({"choices": [{"delta": {"tool_calls": [call]}}]}));
    let wire = garden(OpenAiChat);
    assert!(matches!(
        wire.calls(&gather(&wire, &chunks).unwrap()),
        Err(WireError::CutOff { .. })
    ));
}

#[test]
fn pieces_that_repeat_all_before_them_read_as_the_last() {
    let nested = r#"{"n":{"n":1}}"#;
    for (pieces, wanted) in [
        (["{\"n\"", "{\"n\":1", ONE], ONE),
        (["{\"n\"", ":1}", ONE], ONE),
        (["{}", "{\"n\"", ":1}"], ONE),
        (["{\"n\":", ONE, "}"], nested),
        (["{\"n\":", "{\"n\":", "1}"], r#"{"n":{"n":1}"#),
    ] {
        for format in [OpenAiChat, Anthropic, Bedrock] {
            let mut written = write(format, &[(json!("a"), "sow", "@#%")], Some(&[1]));
            visit(&mut written, &mut |value| {
                if let Some(at) = ["@", "#", "%"].iter().position(|mark| value == mark) {
                    *value = json!(pieces[at]);
                }
            });
            let wire = garden(format);
            let response = gather(&wire, written.as_array().unwrap()).unwrap();
            assert_eq!(asked(&wire, &response), Ok(sown(&[wanted])), "{format}");
        }
    }
}

#[test]
fn arguments_that_only_the_deltas_hold_are_kept() {
    for format in [OpenAiResponses, OpenAiResponsesStrict] {
        let mut written = json!(chunks(format, &[("sow", ONE), ("sow", TWO)], &[3]));
        visit(&mut written, &mut |value| {
            if value["arguments"].is_string() {
                value["arguments"] = json!("");
            }
        });
        let wire = garden(format);
        let response = gather(&wire, written.as_array().unwrap()).unwrap();
        assert_eq!(asked(&wire, &response), Ok(sown(&[ONE, TWO])));
    }
}

#[test]
fn a_signature_stays_with_the_text_that_it_signs() {
    let entry = |index: u64, key: &str, text: &str| json!({"type": "reasoning.text", "index": index, key: text});
    let secret = json!({"type": "reasoning.encrypted", "index": 1, "data": "x"});
    let pieces = [
        entry(0, "text", "Dry "),
        entry(1, "text", "Cold."),
        entry(0, "text", "soil."),
        entry(0, "signature", SIGNATURE),
        entry(0, "text", "Next."),
        secret.clone(),
        secret.clone(),
    ];
    let response = chat(&pieces.map(|piece| json!({"reasoning_details": [piece]})));
    let mut signed = entry(0, "text", "Dry soil.");
    signed["signature"] = json!(SIGNATURE);
    assert_eq!(
        garden(OpenAiChat).reply(&response, &[]).unwrap()[0]["reasoning_details"],
        json!([
            signed,
            entry(1, "text", "Cold."),
            entry(0, "text", "Next."),
            secret,
            secret
        ])
    );
}

#[test]
fn content_may_change_between_text_and_parts() {
    let part = |text: &str| json!({"type": "text", "text": text});
    let thinking = json!({"type": "thinking", "thinking": [part("Hm.")]});
    let pieces = [
        json!("Well. "),
        json!([thinking]),
        json!([part("Sow ")]),
        json!(""),
        json!("now."),
    ];
    let (wire, response) = (
        garden(OpenAiChat),
        chat(&pieces.map(|piece| json!({"content": piece}))),
    );
    assert_eq!(wire.text(&response).unwrap(), "Well. Sow now.");
    assert_eq!(
        wire.reply(&response, &[]).unwrap()[0]["content"],
        json!([part("Well. "), thinking, part("Sow now.")])
    );
}

#[test]
fn a_withdrawn_call_is_neither_run_nor_replayed() {
    let (wire, calls) = (garden(Anthropic), [("sow", ONE), ("sow", TWO)]);
    let mut replaced = response(Anthropic, &calls);
    let blocks = replaced["content"].as_array_mut().unwrap();
    blocks.insert(3, json!({"type": "fallback"}));
    blocks.insert(
        3,
        json!({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}),
    );
    let mut chunks = chunks(Anthropic, &calls, &[9]);
    let stop = chunks
        .iter_mut()
        .find(|chunk| chunk["type"] == "content_block_stop");
    stop.unwrap()["incomplete"] = json!(true);
    for response in [replaced, gather(&wire, &chunks).unwrap()] {
        assert_eq!(asked(&wire, &response), Ok(sown(&[TWO])));
        let history = history(&wire, &registry(), &response).to_string();
        assert!(history.contains(SIGNATURE) && !history.contains("web_search"));
        assert_eq!(
            history.contains("fallback"),
            response.to_string().contains("fallback")
        );
    }
}

#[test]
fn citations_are_gathered_and_their_words_are_text() {
    let citation = json!({"title": "Almanac", "sourceContent": [{"text": "March."}]});
    let mut chunks = chunks(Bedrock, &[], &[4]);
    chunks.insert(
        1,
        json!({"contentBlockDelta": {"contentBlockIndex": 1, "delta": {"citation": citation}}}),
    );
    let wire = garden(Bedrock);
    let response = gather(&wire, &chunks).unwrap();
    assert_eq!(
        response["output"]["message"]["content"][1],
        json!({"citationsContent": {"content": [{"text": SAID}], "citations": [citation]}})
    );
    assert_eq!(wire.text(&response).unwrap(), SAID);
}

#[test]
fn a_call_to_other_tools_is_left_for_the_application() {
    for (format, list, key) in [
        (OpenAiResponses, "output", "namespace"),
        (Anthropic, "content", "toolset_name"),
    ] {
        let (wire, mut response) = (garden(format), response(format, &[("sow", ONE)]));
        for group in ["greenhouse", "sow"] {
            response[list][2][key] = json!(group);
            assert_eq!(asked(&wire, &response), Ok(Vec::new()));
            assert_eq!(wire.stop_reason(&response), Ok(StopReason::Calls));
            assert!(
                history(&wire, &registry(), &response)
                    .to_string()
                    .contains(key)
            );
        }
    }
    let mut found = response(OpenAiResponses, &[("sow", ONE)]);
    found["output"][2]["namespace"] = json!("sow");
    let tools = [declare("sow", json!({"n": {}}))];
    let deferred = Wire::builder(OpenAiResponses, &tools)
        .defer(|_| true)
        .build();
    assert_eq!(asked(&deferred.unwrap(), &found), Ok(sown(&[ONE])));
}

#[test]
#[ignore = "needs the test data"]
fn with_data_every_reported_fault_of_a_response_ends_right() {
    let path = tool_tests::data("wire-faults.jsonl");
    let north = shown("water", r#"{"bed": "north", "litres": 2}"#);
    let south = shown("water", r#"{"bed": "south", "litres": 5}"#);
    let mut played = 0;
    for line in fs::read_to_string(path).unwrap().lines() {
        let row: Value = line.parse().unwrap();
        let id = row["id"].as_str().unwrap();
        // These rows are about schemas, repairs and calls in text, which have their own tests.
        if id.starts_with('R') || ["E11", "E13", "E14", "E16"].contains(&id) {
            continue;
        }
        played += 1;
        let tools: Vec<Declaration> = serde_json::from_value(row["tools"].clone()).unwrap();
        let wire = Wire::new(row["format"].as_str().unwrap().parse().unwrap(), &tools).unwrap();
        let response = match row["chunks"].as_array() {
            Some(chunks) => gather(&wire, chunks).unwrap(),
            None => row["response"].clone(),
        };
        if matches!(id, "S2" | "S5-failed") {
            assert!(
                matches!(wire.calls(&response), Err(WireError::CutOff { .. })),
                "{id}"
            );
            continue;
        }
        let (asked, text) = (
            asked(&wire, &response).unwrap(),
            wire.text(&response).unwrap(),
        );
        let history = history(&wire, &echoes(&tools), &response);
        let (turn, results) = (&history[0], history[1].to_string());
        let is_right = match id {
            "E1" => results.contains("cut off"),
            "E2" => results.contains("UNKNOWN_TOOL"),
            "E3" | "E5" | "E6" | "E7" => asked == [&*north],
            "E4" => {
                turn["reasoning_details"]
                    == json!([{"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0, "text": "North is dry.", "signature": "c2lnbmVk"}])
            }
            "E8" => asked == [&*north, &*south],
            "E10" => text == "Do not water today." && turn["content"][1]["text"] == text,
            "S1-fallback" => asked == [&*south],
            "S1-incomplete" => history == json!([]),
            "S3" => {
                text == "Sow peas in March."
                    && turn["content"][0]["citationsContent"]["citations"][0]["title"]
                        == "Sowing calendar"
            }
            "S4" => asked.is_empty(),
            "S5-paused" => {
                wire.stop_reason(&response) == Ok(StopReason::Paused)
                    && turn["content"] == response["content"]
            }
            _ => false,
        };
        assert!(is_right, "{id}: {asked:?} {history}");
    }
    assert_eq!(played, 16);
}
