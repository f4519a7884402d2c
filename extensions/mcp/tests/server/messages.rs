//! Messages that serde_json or rmcp cannot read. The tests of stdio send the same ones.

use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::bindery::{Bindery, bindery};
use crate::client::{BOTH, Client, OLD, text};

fn nested(levels: usize) -> String {
    "[".repeat(levels) + &"]".repeat(levels)
}

/// Arguments for `echo`, each with what a direct call answers.
pub(crate) fn arguments() -> Vec<(String, String)> {
    let cases = [
        ("null", "None None"),
        (r#""""#, "None None"),
        (r#""{\"number\": 5}""#, "None Some(5)"),
        (r#""```json\n{\"number\": 5,}\n```""#, "None Some(5)"),
        (
            r#"{"number": 18446744073709551617}"#,
            "Some(18446744073709551617)",
        ),
        (r#""five""#, "must be one JSON object"),
        (r#"{"number": 1, "number": 2}"#, "given twice"),
        (r#"{"number": 1e999}"#, "too large"),
        (r#"{"text": "\ud83d"}"#, "echo was not run"),
        (&format!(r#"{{"text": {}}}"#, nested(130)), "levels deep"),
        (
            &format!(r#"{{"text": {}}}"#, nested(100_000)),
            "levels deep",
        ),
    ];
    let (registry, context) = (Bindery::registry(), bindery().1);
    let direct = |(arguments, words): (&str, &str)| {
        let outcome = registry.call(&context, "echo", arguments);
        let text = outcome.now_or_never().unwrap().text().to_owned();
        assert!(text.contains(words), "{text}");
        (arguments.to_owned(), text)
    };
    cases.map(direct).into()
}

/// Messages, each with the id and the code of its error.
pub(crate) fn unreadable() -> Vec<(String, Value, i32)> {
    let mut cases = Vec::new();
    for fault in [r#""\ud83d""#, "1e999", &nested(130), "NaN", "'a'"] {
        let rest = format!(
            r#""jsonrpc":"2.0","method":"tools/list","params":{{"_meta":{{"id":{fault}}}}}"#
        );
        cases.push((format!(r#"{{"id":4,{rest}}}"#), json!(4), -32700));
        cases.push((format!(r#"{{{rest},"id":"four"}}"#), json!("four"), -32700));
    }
    let others = [
        (
            r#"{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"echo","arguments":{"te"#,
            json!(5),
            -32700,
        ),
        (
            r#"{"jsonrpc":"1.0","id":5,"method":"ping"}"#,
            json!(5),
            -32600,
        ),
        (r#"{"jsonrpc":"2.0","id":5,"method":7}"#, json!(5), -32600),
        (r#"{"jsonrpc":"2.0","id":5}"#, json!(5), -32600),
        (
            r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#,
            Value::Null,
            -32600,
        ),
        (
            r#"[{"jsonrpc":"2.0","id":5,"method":"ping"}]"#,
            Value::Null,
            -32600,
        ),
        (
            r#"{"jsonrpc":"2.0","method":"ping","params":{"a":NaN,"id":5}}"#,
            Value::Null,
            -32700,
        ),
        ("{oops", Value::Null, -32700),
    ];
    cases.extend(others.map(|(line, id, code)| (line.to_owned(), id, code)));
    cases
}

#[tokio::test]
async fn arguments_are_read_as_in_a_direct_call() {
    for revision in BOTH {
        let client = Client::of(bindery().0, revision).await;
        for (arguments, direct) in arguments() {
            let message = client.message("tools/call", json!({"name": "echo", "arguments": "@"}));
            let body = message.to_string().replace("\"@\"", &arguments);
            assert_eq!(
                text(&client.http("POST", message, body).await.next().await),
                direct
            );
        }
    }
}

#[tokio::test]
async fn an_unreadable_request_is_answered_with_its_id() {
    let client = Client::of(bindery().0, OLD).await;
    for (body, id, code) in unreadable() {
        let mut reply = client
            .http("POST", json!({"method": "any"}), body.clone())
            .await;
        assert_eq!(reply.response.status(), 400, "{body}");
        let response = reply.next().await;
        let answer = (&response["id"], &response["error"]["code"]);
        assert_eq!(answer, (&id, &json!(code)), "{body}");
    }
}

#[tokio::test]
async fn two_sets_of_arguments_run_neither() {
    let (server, bindery) = bindery();
    let client = Client::of(server, OLD).await;
    for params in [
        r#"{"name":"echo","arguments":{"number":1},"arguments":{"number":2}}"#,
        r#"{"name":"echo","arguments":{"number":1}},"params":{"name":"echo"}"#,
    ] {
        let body = format!(r#"{{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{params}}}"#);
        let response = client
            .http("POST", json!({"method": "any"}), body)
            .await
            .next()
            .await;
        assert!(
            response["id"] == 5 && response["error"].is_object(),
            "{response}"
        );
    }
    assert_eq!(bindery.echoed.available_permits(), 0);
}
