//! Replies in pieces, and conversations of several requests.

use serde_json::json;

use super::harness::{call, calls, says, scripted, stream};

#[test]
fn interleaved_calls_and_split_characters_are_put_together() {
    let more = |index: usize, text: &str| json!({"tool_calls": [{"index": index, "function": {"arguments": text}}]});
    let deltas = [
        call(0, "get_customer", r#"{"i"#),
        call(1, "get_customer", ""),
        more(1, r#"{"id":"#),
        more(0, r#"d": 1}"#),
        more(1, "2}"),
    ];
    let words = ["Voilà", ": 2 €"].map(|text| json!({"content": text}));
    let replies = [
        stream(deltas, Some("tool_calls")),
        stream(words, Some("stop")),
    ];
    let run = scripted(replies.map(|reply| reply.in_chunks_of(1)), &["Who?"], "");
    assert!(run.results()[0].contains("Ada") && run.results()[1].contains("Grace"));
    assert_eq!(run.stdout, "Voilà: 2 €\n");
}

#[test]
fn lines_of_input_are_one_conversation_that_outlives_a_failure() {
    let replies = [says("A"), stream([], None), says("C")];
    let run = scripted(replies, &[], "one\n\ntwo\nthree\n");
    let messages = run.requests[2]["messages"].as_array().unwrap().iter();
    let contents: Vec<_> = messages.map(|message| &message["content"]).collect();
    assert_eq!(contents, ["one", "A", "two", "three"]);
    assert!(run.succeeded && run.stderr.contains("cut off"), "{run:?}");
}

#[test]
fn a_tool_outside_the_filter_is_neither_offered_nor_run() {
    let replies = [
        calls("cancel_order", r#"{"order_id": "ORD-1003"}"#),
        says("Sorry."),
    ];
    let run = scripted(replies, &["--tool", "get_customer", "Cancel it."], "");
    assert_eq!(run.requests[0]["tools"].as_array().unwrap().len(), 1);
    assert!(run.results()[0].starts_with("UNKNOWN_TOOL"), "{run:?}");
}
