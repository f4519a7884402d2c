//! Seeded properties of the two rules: what runs, and what goes back into the conversation.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};
use tool_providers::Format::{self, *};

use crate::broken::*;
use crate::vendor::SAID;

const EARLY: &[&str] = &[
    "length",
    "max_tokens",
    "content_filter",
    "abort",
    "failed",
    "SAFETY",
];
const BROKEN: &[&str] = &[r#"{"n": "nor"#, "[1]", "7", "sow it", r#"{"n": 1}}"#];

fn pick<T: Clone>(dice: &mut TestRng, all: &[T]) -> T {
    all[dice.random_range(0..all.len())].clone()
}

fn invent_calls(dice: &mut TestRng, format: Format) -> Vec<(Value, String, String)> {
    let (long, mut calls) = ("x".repeat(70), Vec::new());
    for n in 0..dice.random_range(usize::from(format == Mcp)..5) {
        let own = json!(format!("id{n}"));
        let odd = [
            json!("same"),
            json!("same"),
            json!(""),
            json!(" "),
            json!(null),
            json!("sow:0/é"),
            json!(long),
        ];
        let id = if dice.random_bool(0.5) {
            own
        } else {
            pick(dice, &odd)
        };
        let name = pick(
            dice,
            &["sow", "sow", "sow", "shed.lock", "shed lock", "播", &long],
        );
        let call = match dice.random_range(0..8) {
            0 if !calls.is_empty() => pick(dice, &calls),
            1 => (id, "wait".to_owned(), String::new()),
            2 => (id, name.to_owned(), pick(dice, BROKEN).to_owned()),
            _ => (
                id,
                name.to_owned(),
                format!(r#"{{"n": {{"n": "}}{n}\""}}}}"#),
            ),
        };
        calls.push(call);
    }
    calls
}

/// Checks `count` generated responses, and gives the history of each that could be answered.
pub(crate) fn histories(format: Format, count: usize) -> Vec<Value> {
    let mut dice = TestRng::from_seed(RngAlgorithm::ChaCha, &[14; 32]);
    let (wire, registry, mut histories) = (garden(format), registry(), Vec::new());
    for _ in 0..count {
        let calls = invent_calls(&mut dice, format);
        let sent: Vec<_> = calls
            .iter()
            .map(|(id, name, text)| (id.clone(), &**name, &**text))
            .collect();
        let sizes = [dice.random_range(3..9), dice.random_range(1..30)];
        let sizes = dice.random_bool(0.5).then_some(&sizes[..]);
        let mut written = write(format, &sent, sizes);
        let reason = match dice.random_range(0..8) {
            _ if format == Mcp => json!("stop"),
            0 => json!(pick(&mut dice, EARLY)),
            1 => pick(&mut dice, &[json!(null), json!("new_reason")]),
            _ => json!("stop"),
        };
        if reason != "stop" {
            end_with(&mut written, &reason);
        }
        let said = pick(&mut dice, &[SAID, "", " \n"]);
        visit(&mut written, &mut |value| {
            if value == SAID {
                *value = json!(said);
            }
        });
        let context = format!("{format}: {written}");
        let response = match sizes {
            Some(_) => gather(&wire, written.as_array().unwrap()),
            None => Ok(written),
        };
        let Ok((asked, response)) =
            response.and_then(|response| Ok((asked(&wire, &response)?, response)))
        else {
            assert!(reason != "stop" || format == Mcp, "{context}");
            continue;
        };
        let mut wanted = Vec::new();
        for (n, call @ (id, name, text)) in sent.iter().enumerate() {
            let is_whole = text.parse().is_ok_and(|value: Value| value.is_object());
            assert!(
                reason == "stop" || (is_whole && !EARLY.iter().any(|early| reason == *early)),
                "{context}"
            );
            let has_id = id.as_str().is_some_and(|id| !id.trim().is_empty());
            if !(has_id && sent[..n].contains(call)) {
                wanted.push(shown(name, text));
            }
        }
        assert_eq!(asked, wanted, "{context}");
        histories.push(history(&wire, &registry, &response));
    }
    histories
}

#[test]
fn only_finished_calls_run_once_and_the_history_is_acceptable() {
    for &format in Format::ALL {
        assert!(histories(format, 200).len() > 100, "{format}");
    }
}

#[test]
fn a_chunk_sent_twice_or_lost_never_runs_a_call_twice() {
    let sent = [
        (json!("a"), "sow", r#"{"n": 1}"#),
        (json!("b"), "sow", r#"{"n": 2}"#),
    ];
    let (registry, mut answered) = (registry(), 0);
    for &format in Format::ALL {
        let (wire, written) = (garden(format), write(format, &sent, Some(&[50])));
        let chunks = written.as_array().unwrap();
        for at in 0..chunks.len() {
            let twice = [&chunks[..=at], &chunks[at..]].concat();
            let lost = [&chunks[..at], &chunks[at + 1..]].concat();
            for response in [twice, lost]
                .iter()
                .flat_map(|chunks| gather(&wire, chunks))
            {
                let Ok(asked) = asked(&wire, &response) else {
                    continue;
                };
                assert!(
                    asked.len() < 2 || (asked.len() == 2 && asked[0] != asked[1]),
                    "{format}: {asked:?}"
                );
                history(&wire, &registry, &response);
                answered += 1;
            }
        }
    }
    assert!(answered > 100);
}
