//! Slips in the text around the arguments.

use serde_json::{Value, json};
use tool_runtime::RepairKind::*;
use tool_runtime::{Registry, Tools, tool, tools};

use crate::support::{call, problems, refuses, runs};

/// Save a note.
#[tool(writes, allow(missing_docs))]
fn save(text: String, keep: Option<Vec<u8>>) -> Value {
    json!([text, keep])
}

/// Tell how long the server has run.
#[tool(read_only)]
fn uptime() -> u32 {
    7
}

fn tools() -> Tools {
    tools![save, uptime]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

#[test]
fn declarations() {
    tool_tests::reviewed("text", tools());
}

#[test]
fn nothing_reads_as_no_arguments() {
    for nothing in ["", " \n", "null"] {
        runs(&registry(), "uptime", nothing, json!(7), &[EmptyArguments]);
        refuses(
            &registry(),
            "save",
            &[(nothing, "text: is required. Give a string.")],
        );
    }
    assert_eq!(registry().check("uptime", Value::Null).unwrap(), json!({}));
}

#[test]
fn only_the_outer_fence_is_removed() {
    for open in ["```json\n", "```\n", "```JSON "] {
        let text = format!("{open}{{\"text\":\"open with ``` here\"}}\n```");
        runs(
            &registry(),
            "save",
            &text,
            json!(["open with ``` here", null]),
            &[CodeFence],
        );
    }
}

#[test]
fn arguments_encoded_again_are_decoded_to_a_small_depth() {
    let encoded = |times| {
        (0..times).fold(r#"{"text":"a"}"#.to_owned(), |text, _| {
            json!(text).to_string()
        })
    };
    runs(
        &registry(),
        "save",
        &encoded(1),
        json!(["a", null]),
        &[EncodedJson],
    );
    runs(
        &registry(),
        "save",
        &encoded(3),
        json!(["a", null]),
        &[EncodedJson; 3],
    );
    let refusal = problems(&registry(), "save", &encoded(4));
    assert!(refusal[0].contains(r#"you sent "{\"text"#), "{refusal:?}");
}

#[test]
fn a_trailing_comma_and_a_raw_newline_are_forgiven() {
    runs(
        &registry(),
        "save",
        r#"{"text":",}","keep":[1,],}"#,
        json!([",}", [1]]),
        &[TrailingComma],
    );
    runs(
        &registry(),
        "save",
        "{\"text\":\"a\nb\"}",
        json!(["a\nb", null]),
        &[RawNewline],
    );
}

#[test]
fn a_lone_wrapper_is_removed() {
    runs(
        &registry(),
        "save",
        r#"{"arguments":{"text":"a"}}"#,
        json!(["a", null]),
        &[Wrapper],
    );
    runs(
        &registry(),
        "save",
        r#"{"arguments":"{\"text\":\"a\"}"}"#,
        json!(["a", null]),
        &[Wrapper],
    );
    refuses(
        &registry(),
        "save",
        &[(
            r#"{"arguments":{},"text":"b"}"#,
            "arguments: is not a known parameter. The parameters are text, keep.",
        )],
    );
}

#[test]
fn cut_off_text_is_never_completed() {
    let cut = "The arguments were cut off before their end. Send them whole; if they are long, send less at a time.";
    for text in [
        r#"{"text":"eggs, fl"#,
        r#"{"text":"a","keep":[1,2"#,
        r#"{"text":"\u00"#,
        "{",
        "```json\n{\"text\":\"a",
    ] {
        refuses(&registry(), "save", &[(text, cut)]);
        refuses(&registry(), "uptime", &[(text, cut)]);
    }
}

#[test]
fn two_objects_or_a_key_twice_are_refused() {
    let two = "The arguments hold more than one object. Send one object for each call.";
    refuses(
        &registry(),
        "save",
        &[
            (r#"{"text":"a"}{"text":"b"}"#, two),
            (r#"{"text":"a"} {"text":"a"}"#, two),
            (
                r#"{"text":"a","t\u0065xt":"b"}"#,
                r#"The key "text" is given twice. Give it once."#,
            ),
            (
                r#"{"text":"a","keep":[],"keep":[],"text":"b"}"#,
                r#"The key "keep" is given twice. Give it once."#,
            ),
        ],
    );
}

#[test]
fn broken_text_is_shown_where_it_breaks() {
    refuses(
        &registry(),
        "save",
        &[
            (
                "{'text': 'a'}",
                r#"The arguments are not valid JSON at "'text': 'a'}": expected a key in double quotes."#,
            ),
            (
                r#"{"text":"say "hi""}"#,
                r#"The arguments are not valid JSON at "hi\"\"}": expected a comma or a closing bracket; inside a string, write a quote as \"."#,
            ),
            (
                r#"{"keep":[07]}"#,
                r#"The arguments are not valid JSON at "07]}": expected a number with no leading zero."#,
            ),
            (
                "text=a",
                r#"The arguments must be one JSON object, with nothing around it; you sent "text=a"."#,
            ),
            (
                r#"["a"]"#,
                r#"The arguments must be one JSON object of names and values, or {} for none; you sent ["a"]."#,
            ),
        ],
    );
}

#[test]
fn escapes_are_read_as_json_means_them() {
    runs(
        &registry(),
        "save",
        r#"{"text":"\ud83d\ude00\u00e9\/\t"}"#,
        json!(["😀é/\t", null]),
        &[],
    );
    assert!(problems(&registry(), "save", r#"{"text":"\ud83d"}"#)[0].contains("surrogate pair"));
}

#[test]
fn with_repair_off_every_slip_is_refused() {
    let strict = Registry::builder()
        .repair(false)
        .tools(tools![save])
        .build()
        .unwrap();
    for text in [
        "```json\n{\"text\":\"a\"}\n```",
        r#""{\"text\":\"a\"}""#,
        r#"{"text":"a",}"#,
        "{\"text\":\"\n\"}",
        r#"{"arguments":{"text":"a"}}"#,
        r#"{"text":1}"#,
        r#"{"Text":"a"}"#,
        r#"{"text":"a","keep":1}"#,
        r#"{"text":"a","keep":["1"]}"#,
        r#"{"text":"a","keep":"[1]"}"#,
    ] {
        assert!(!call(&registry(), "save", text).is_error(), "{text}");
        assert_ne!(problems(&strict, "save", text), [""; 0]);
    }
    runs(
        &strict,
        "save",
        r#"{"text":"a","keep":null}"#,
        json!(["a", null]),
        &[],
    );
}
