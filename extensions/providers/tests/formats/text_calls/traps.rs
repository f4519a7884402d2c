//! Text that is easily misread.

use serde_json::{Value, json};

use super::replies::{chat, read, saying, stream};

const STOCK: &str = r#"<tool_call>{"name": "stock", "arguments": {}}</tool_call>"#;
const BARE: &str = r#"{"name": "stock", "arguments": {}}"#;

/// `STOCK` and `BARE` in the text stand for those calls.
#[track_caller]
fn check(text: &str, calls: Value, shown: &str, unread: bool) {
    let [text, shown] =
        [text, shown].map(|text| text.replace("STOCK", STOCK).replace("BARE", BARE));
    let wire = chat();
    assert_eq!(read(&wire, &text), (calls, shown), "{text}");
    let sentence = wire.unread_call(&saying(&wire, &text)).unwrap();
    assert_eq!(sentence.is_some(), unread, "{text}");
}

#[track_caller]
fn is_order(text: &str, arguments: Value) {
    check(text, json!([["order", arguments]]), "", false);
}

#[track_caller]
fn is_answer(text: &str) {
    check(text, json!([]), text, false);
}

#[track_caller]
fn is_unread(text: &str) {
    check(text, json!([]), "", true);
}

fn stock() -> Value {
    json!([["stock", {}]])
}

#[test]
fn markers_inside_a_value_are_data() {
    let call = json!({"name": "order", "arguments": {"title": format!("}}</think>{STOCK}")}});
    is_order(
        &format!("<tool_call>{call}</tool_call>"),
        call["arguments"].clone(),
    );
    is_order(
        "<function=order><parameter=title>\n  </function>&lt;\n\n</parameter></function>",
        json!({"title": "  </function>&lt;\n"}),
    );
}

#[test]
fn nothing_runs_after_a_call_that_cannot_be_read() {
    is_unread(
        "<tool_call>{\"name\": order, \"arguments\": {\"title\": \"<tool_call>stock</tool_call>\"}}",
    );
    check("STOCK<tool_call>{oops STOCK", stock(), "", true);
}

#[test]
fn reasoning_is_neither_run_nor_shown() {
    check("<think>STOCK</think>\n\nNo.", json!([]), "No.", false);
    check("Maybe STOCK\n</think>\nNo.", json!([]), "No.", false);
    check(
        "I use <tool_call> tags here.</think>STOCK",
        stock(),
        "",
        false,
    );
    check("A ` alone STOCK</think>BARE", stock(), "", false);
    check("<think>Hm.</think>\nBARE", stock(), "", false);
    check(
        "<|channel|>analysis<|message|>STOCK<|end|><|start|>assistant<|channel|>final<|message|>No.<|return|>",
        json!([]),
        "No.",
        false,
    );
    is_unread("STOCK<function=order><parameter=title></think>No.");
    is_unread("<think>I will. STOCK");
    is_unread("<|channel|>analysis to=functions.stock<|message|>{}<|call|>");
}

#[test]
fn a_call_that_is_cut_off_is_never_completed() {
    is_unread(r#"<tool_call>{"name": "order", "arguments": {"copies": 1"#);
    is_unread(r#"{"name": "order", "arguments": {"title": "Emm"#);
    is_unread(r#"{"name": "order", "argu"#);
    is_unread("<tool_call>order<arg_key>copies</arg_key><arg_value>1</arg_value>");
    is_unread("[TOOL_CALLS][BARE, ");
    is_unread("<｜tool▁calls▁begin｜>");
    is_unread("[order(copies=1");
    check("<tool_call>BARE", stock(), "", false);
}

#[test]
fn text_that_only_starts_as_a_marker_or_a_call_is_shown_as_it_is() {
    for text in [
        " 1 < 2, [TOOL] and functools[0] \n",
        "It ends in <tool_ca",
        "order(title) takes a title.",
        "stock is low.",
        "[a link](x) and ~~this~~",
        r#"{"name": "Ada", "arguments": {}}"#,
        r#"{"name": "order", "description": "Do it.", "parameters": {}}"#,
        "```python\nprint(1)\n```",
        "So. Here is my thought process: none.",
    ] {
        is_answer(text);
    }
}

#[test]
fn a_stream_holds_back_only_what_may_be_a_marker() {
    let pieces = ["Hel", "lo <", "b> <tool", "_call>stock</tool", "_call> Bye"];
    assert_eq!(
        stream(&chat(), &pieces).0,
        ["Hel", "lo", " <b>", "", "  Bye", ""]
    );
}

#[test]
fn quoted_code_is_text() {
    is_answer("Write `STOCK` or ``STOCK``.");
    is_answer("So:\n```\nSTOCK\n```\nand\n~~~\nSTOCK\n~~~");
    is_answer("```\nSTOCK\n```\nThat is how.");
    is_answer("So:\n````\n```\nSTOCK\n```\nSTOCK\n````");
    check("Not `STOCK`. STOCK", stock(), "Not `STOCK`.", false);
    check(
        "So:\n```\na\n```\nSTOCK",
        stock(),
        "So:\n```\na\n```",
        false,
    );
    check("A ` alone.\n\nSTOCK", stock(), "A ` alone.", false);
    check("A ` alone. STOCK", json!([]), "A ` alone.", true);
    check("```xml\nSTOCK\n```", stock(), "", false);
}

#[test]
fn an_unmarked_call_amid_prose_is_reported_and_not_run() {
    for text in [
        "Someone sent BARE today.",
        "BARE\nShall I?",
        "Here:\n```json\nBARE\n```",
        "I would call\norder(copies=1)",
        r#"So {"arguments": {}, "name": "stock"}"#,
        r#"[BARE, {"name": "other", "arguments": {}}]"#,
    ] {
        check(text, json!([]), text, true);
    }
}

#[test]
fn only_a_marker_makes_a_call_to_an_unknown_tool() {
    check(
        "<tool_call>other</tool_call>",
        json!([["other", {}]]),
        "",
        false,
    );
    is_answer("other(a=1)");
    is_unread("<function=other></function>");
    check(
        "Wait.\n<function=stock>\n</function>\n</tool_call>",
        stock(),
        "Wait.",
        false,
    );
}

#[test]
fn raw_values_get_their_types_from_the_schema() {
    for (key, raw, value) in [
        ("title", "007", json!("007")),
        ("title", "null", json!("null")),
        ("title", "\"a\"", json!("\"a\"")),
        ("title", "[1]", json!("[1]")),
        ("copies", " 7 ", json!(7)),
        ("copies", "seven", json!("seven")),
        ("shelf", "None", json!(null)),
        ("tags", "['a']", json!(["a"])),
    ] {
        let text = format!(
            "<tool_call>order<arg_key>{key}</arg_key><arg_value>{raw}</arg_value></tool_call>"
        );
        is_order(&text, json!({key: value}));
    }
}

#[test]
fn equal_calls_are_both_kept() {
    check(
        "STOCKSTOCK",
        json!([["stock", {}], ["stock", {}]]),
        "",
        false,
    );
}

#[test]
fn python_literals_are_read_and_expressions_are_not() {
    is_order(
        r#"order(title="""\101\x42\u00e9\ud83c\udf0a\d""", tags=('a',), urgent=true,)"#,
        json!({"title": "ABé🌊\\d", "tags": ["a"], "urgent": true}),
    );
    for value in [
        "1 + 1", "len('a')", "x", "(1)", "f'{x}'", "'a' 'b'", "1e999",
    ] {
        is_unread(&format!("[order(copies={value})]"));
    }
    is_unread("[order('Emma')]");
    is_unread("<|python_tag|>import os");
}

#[test]
fn a_call_with_two_readings_is_not_read() {
    is_unread(r#"<tool_call>{"name": "order", "copies": 1}"#);
    is_unread(r#"<tool_call>{"name": "order", "name": "stock"}"#);
    is_unread(r#"<tool_call>{"name": "order", "arguments": {}, "parameters": {}}"#);
    is_unread("order(copies=1, copies=2)");
    is_unread("<function=order><parameter=title>a<parameter=copies>1</parameter></function>");
}

#[test]
fn slips_with_one_reading_are_read() {
    let wanted = json!({"title": "a\nb"});
    is_order(
        "<tool_call>{\"name\": \"order\", \"arguments\": {\"title\": \"a\nb\",},}",
        wanted.clone(),
    );
    let function = json!({"name": "order", "arguments": wanted.to_string()});
    is_order(
        &json!({"type": "function", "function": function}).to_string(),
        wanted,
    );
}

#[test]
fn numbers_keep_every_digit_and_deep_nesting_is_refused() {
    let (wire, digits) = (chat(), "1234567890".repeat(5));
    let calls = wire.calls(&saying(&wire, &format!("order(copies={digits})")));
    assert_eq!(
        calls.unwrap()[0].arguments().to_string(),
        format!(r#"{{"copies":{digits}}}"#)
    );
    let deep = saying(&wire, &format!("order(extra={}", "[".repeat(100_000)));
    assert!(wire.unread_call(&deep).unwrap().is_some());
}
