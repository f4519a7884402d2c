//! A server on stdio: its life, its questions, and what it may do wrong.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tool_mcp::{Client, ClientErrorKind};
use tool_runtime::{Call, Content};

use crate::scripted::{Script, play_if_asked};
use crate::support::{accept, call, ending, eventually, registry, watch};

/// Long enough for a busy machine to start the server.
const SHORT: Duration = Duration::from_secs(4);

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
    !matches!(
        state.unwrap().stdout.trim_ascii_start().first(),
        None | Some(b'Z')
    )
}

#[tokio::test]
async fn a_call_gives_the_servers_result() {
    play_if_asked().await;
    let script = Script::new();
    let client = Client::spawn(script.command()).await.unwrap();
    assert_eq!(client.protocol_version(), "2025-11-25");
    let result = json!({
        "content": [
            {"type": "text", "text": "Hello."},
            {"type": "image", "data": "AAAA", "mimeType": "image/png", "annotations": 7},
            {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"},
            {"type": "resource_link", "uri": "file:///a", "name": "a"},
            {"type": "resource", "resource": {"uri": "file:///b", "blob": "AAAA"}},
            {"type": "hologram"},
        ],
        "structuredContent": {"n": 1},
        "_meta": {"acme/trace": 7, "tool-runtime/cut": true},
    });
    let outcome = call(&registry(&client).await, "reply", result.clone()).await;
    let parts = outcome.content();
    assert!(
        matches!(
            &parts[..],
            [
                Content::Text(_),
                Content::Image(_),
                Content::Audio(_),
                Content::Resource(_),
                Content::Resource(_),
                Content::Text(_)
            ]
        ),
        "{parts:?}"
    );
    assert_eq!(outcome.json(), Some(&json!({"n": 1})));
    assert_eq!(json!(outcome.meta()), json!({"acme/trace": 7}));
    assert_eq!(client.call("reply", &result).await.unwrap(), result);
}

#[tokio::test]
async fn a_failure_reaches_the_model_without_a_secret() {
    let script = Script::new();
    let mut command = script.command();
    command.env("API_KEY", "sk-123456789");
    let client = Client::spawn(command).await.unwrap();
    let (tools, said) = (registry(&client).await, "No account for sk-123456789.");
    let raw = json!({"isError": true, "content": [{"type": "text", "text": said}]});
    let raw = client.call("reply", &raw).await.unwrap();
    assert_eq!(raw["content"][0]["text"], "No account for ***.");
    for (tool, arguments, code) in [
        (
            "reply",
            json!({"isError": true, "content": [{"type": "text", "text": said}]}),
            "tool_error",
        ),
        (
            "fail",
            json!({"code": -32603, "message": said}),
            "tool_error",
        ),
        (
            "fail",
            json!({"code": -32602, "message": said}),
            "invalid_arguments",
        ),
    ] {
        let outcome = call(&tools, tool, arguments).await;
        assert_eq!(
            (ending(&outcome), outcome.error().unwrap().message()),
            (code, "No account for ***.")
        );
    }
    assert!(
        call(&tools, "reply", json!({"content": 5}))
            .await
            .text()
            .contains("cannot be read")
    );
}

#[tokio::test]
async fn a_child_gets_only_what_it_needs_and_is_given() {
    let script = Script::new();
    assert!(std::env::var("CARGO_MANIFEST_DIR").is_ok());
    for inherit in [false, true] {
        let mut command = script.command();
        command.env("GIVEN", "1").env_remove("HOME");
        let client = Client::builder()
            .inherit_env(inherit)
            .spawn(command)
            .await
            .unwrap();
        let result = client.call("env", &json!({})).await.unwrap();
        let has = |name: &str| {
            result["content"][0]["text"]
                .as_str()
                .unwrap()
                .contains(&format!("\"{name}\""))
        };
        assert_eq!(
            ["GIVEN", "PATH", "HOME", "CARGO_MANIFEST_DIR"].map(has),
            [true, true, false, inherit]
        );
    }
}

#[tokio::test]
async fn a_server_that_cannot_start_is_quoted_as_plain_text() {
    let script = Script::new();
    script.write(
        "crash",
        &format!("{}\u{1b}[2Jbad key sk-123456789", "noise\n".repeat(1000)),
    );
    let mut command = script.command();
    command.env("API_KEY", "sk-123456789");
    let error = Client::spawn(command).await.unwrap_err().to_string();
    assert!(
        error.starts_with("the server stopped (exit status: 3) before"),
        "{error}"
    );
    assert!(
        error.ends_with("stderr: \\u{1b}[2Jbad key ***") || error.contains("[2Jbad key ***\n"),
        "{error}"
    );
    assert!(
        error.lines().count() <= 11 && !error.contains('\u{1b}'),
        "{error}"
    );
}

#[tokio::test]
async fn a_call_in_flight_is_never_sent_again_and_the_next_has_a_new_server() {
    let script = Script::new();
    let client = Client::spawn(script.command()).await.unwrap();
    let (wary, trusting) = (
        registry(&client).await,
        registry(&client.clone().trust_hints(true)).await,
    );
    let first = call(&wary, "pid", json!({})).await;
    for (tools, tool, code) in [
        (&trusting, "die", "outcome_unknown"),
        (&wary, "read_and_die", "outcome_unknown"),
        (&trusting, "read_and_die", "unavailable"),
    ] {
        let outcome = call(tools, tool, json!({})).await;
        assert_eq!(
            (ending(&outcome), outcome.error().unwrap().is_retryable()),
            (code, code == "unavailable")
        );
    }
    let (a, b) = tokio::join!(call(&wary, "pid", json!({})), call(&wary, "pid", json!({})));
    assert_eq!((ending(&a), a.text()), ("ok", b.text()));
    assert_ne!(a.text(), first.text());
    assert_eq!(
        (script.received("tools/call"), script.received("initialize")),
        (6, 4)
    );
}

#[tokio::test]
async fn a_failed_restart_runs_nothing_and_is_tried_again() {
    let script = Script::new();
    let tools = registry(&Client::spawn(script.command()).await.unwrap()).await;
    script.write("crash", "No disk.");
    call(&tools, "die", json!({})).await;
    for _ in 0..2 {
        let outcome = call(&tools, "pid", json!({})).await;
        assert_eq!(ending(&outcome), "unavailable");
        let cause = std::error::Error::source(outcome.error().unwrap()).unwrap();
        assert!(cause.to_string().contains("No disk.") && !outcome.text().contains("disk"));
    }
    assert_eq!(script.received("tools/call"), 1);
}

#[tokio::test]
async fn a_child_that_ignores_its_input_ends_with_its_client_and_so_do_its_own() {
    for close in [true, false] {
        let script = Script::new();
        let client = Client::spawn(script.command()).await.unwrap();
        let tools = registry(&client).await;
        let pids = call(&tools, "launch", json!({})).await.text().to_owned();
        assert!(pids.split(' ').all(is_running), "{pids}");
        if close {
            client.close().await;
            assert_eq!(ending(&call(&tools, "pid", json!({})).await), "unavailable");
        } else {
            drop((client, tools));
        }
        eventually(|| !pids.split(' ').any(is_running)).await;
    }
}

#[tokio::test]
async fn no_child_outlives_a_program_that_is_killed() {
    let script = Script::new();
    let mut host = script.host().stdout(Stdio::null()).spawn().unwrap();
    eventually(|| !script.read("pids").is_empty()).await;
    assert!(script.read("pids").split(' ').all(is_running));
    host.kill().unwrap();
    host.wait().unwrap();
    eventually(|| !script.read("pids").split(' ').any(is_running)).await;
}

#[tokio::test]
async fn a_cancellation_reaches_the_server() {
    let script = Script::new();
    let tools = registry(&Client::spawn(script.command()).await.unwrap()).await;
    let (outcome, reports) = watch(&tools, "hang", json!({}), true).await;
    assert_eq!((ending(&outcome), reports), ("cancelled", vec![1.0]));
    eventually(|| script.received("notifications/cancelled") == 1).await;
    assert_eq!(ending(&call(&tools, "pid", json!({})).await), "ok");
}

#[tokio::test]
async fn silence_and_floods_end_in_a_timeout_but_progress_earns_time() {
    let run = async |tool, max_duration| {
        let script = Script::new();
        let client = Client::builder().timeout(SHORT).max_duration(max_duration);
        let tools = registry(&client.spawn(script.command()).await.unwrap()).await;
        ending(&call(&tools, tool, json!({})).await).to_owned()
    };
    let endings = tokio::join!(
        run("hang", Duration::MAX),
        run("chatter", Duration::MAX),
        run("flood", SHORT),
        run("slow", Duration::MAX),
    );
    assert_eq!(
        <[_; 4]>::from(endings),
        ["timeout", "timeout", "timeout", "ok"]
    );
}

#[tokio::test]
async fn a_huge_reply_is_refused_and_the_next_call_works() {
    let script = Script::new();
    let client = Client::builder()
        .max_bytes(10_000)
        .spawn(script.command())
        .await
        .unwrap();
    let error = client.call("huge", &json!({})).await.unwrap_err();
    assert_eq!(error.kind(), ClientErrorKind::Protocol);
    assert!(error.message().contains("limit of 10000 bytes"), "{error}");
    client.call("pid", &json!({})).await.unwrap();
}

tokio::task_local!(static CALLER: &'static str);

#[tokio::test]
async fn a_question_is_asked_in_its_own_call_and_in_none_if_that_is_not_known() {
    let (script, asked) = (Script::new(), Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&asked);
    let client = Client::builder().on_question(move |question| {
        let caller = CALLER.try_get().ok();
        seen.lock().unwrap().push(json!([
            question.message(),
            question.tool(),
            question.call_id(),
            caller
        ]));
        async { accept(json!({"name": "Ada"})) }
    });
    let tools = registry(&client.spawn(script.command()).await.unwrap()).await;
    let ask = || {
        CALLER.scope(
            "asker",
            tools.call_one(&(), Call::new("ask", "{}").with_id("c1")),
        )
    };
    let answer: Value = serde_json::from_str(ask().await.text()).unwrap();
    assert_eq!(
        answer,
        json!({"action": "accept", "content": {"name": "Ada"}})
    );
    tokio::select! {
        biased;
        _ = CALLER.scope("other", call(&tools, "hang", json!({}))) => unreachable!(),
        outcome = ask() => assert!(outcome.text().contains("Ada")),
    }
    assert_eq!(
        *asked.lock().unwrap(),
        [
            json!(["Who\\u202e?", "ask", "c1", "asker"]),
            json!(["Who\\u202e?", null, null, null])
        ]
    );
}

#[tokio::test]
async fn a_person_may_take_longer_than_the_limits() {
    let script = Script::new();
    let client = Client::builder()
        .timeout(SHORT)
        .max_duration(SHORT)
        .on_question(|_| async {
            tokio::time::sleep(SHORT + Duration::from_secs(1)).await;
            tool_mcp::Answer::Cancel
        });
    let tools = registry(&client.spawn(script.command()).await.unwrap()).await;
    assert_eq!(
        call(&tools, "ask", json!({})).await.text(),
        r#"{"action":"cancel"}"#
    );
}

#[tokio::test]
async fn a_question_is_declined_without_a_handler() {
    let script = Script::new();
    let tools = registry(&Client::spawn(script.command()).await.unwrap()).await;
    assert_eq!(
        call(&tools, "ask", json!({})).await.text(),
        r#"{"action":"decline"}"#
    );
}
