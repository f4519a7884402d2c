use serde_json::json;

use crate::files::file;
use crate::servers::{against, registry, serve_if_asked};
use crate::{run, toolcheck};

#[test]
fn a_live_server_declares_what_its_registry_does() {
    serve_if_asked();
    let declared = file(&json!(registry().declarations()));
    let ran = against("real", &["diff", declared.path().to_str().unwrap(), "MCP"]);
    assert!(ran.out.starts_with("No changes."), "{}{}", ran.out, ran.err);
}

#[test]
fn a_server_is_old_or_new_by_its_place() {
    let empty = file(&json!([]));
    let empty = empty.path().to_str().unwrap();
    assert_eq!(against("real", &["diff", empty, "MCP"]).code, 0);
    assert_eq!(against("real", &["diff", "MCP", empty]).code, 1);
}

#[test]
fn a_call_prints_the_result_or_the_tools_error() {
    let good = against("real", &["call", "MCP", "double", r#"{"number": 21}"#]);
    assert_eq!((good.code, good.out.as_str()), (0, "42\n"));
    let bad = against("real", &["call", "MCP", "double", "--json"]);
    assert_eq!((bad.code, &bad.json()["is_error"]), (1, &json!(true)));
    assert!(bad.json()["text"].as_str().unwrap().contains("number"));
    against("real", &["call", "MCP", "duble"]).cannot_run("the nearest are double");
    against("real", &["call", "MCP", "double", "{number: 1}"]).cannot_run("not JSON");
}

#[test]
fn an_older_server_is_read_page_by_page() {
    let shown = against("paged", &["show", "MCP", "--json"]).json();
    let names: Vec<_> = shown["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| &tool["name"])
        .collect();
    assert_eq!(names, ["first", "second"]);
    let refused = against("paged", &["call", "MCP", "second"]);
    assert_eq!((refused.code, refused.out.as_str()), (1, "Bad arguments\n"));
}

#[test]
fn a_failing_server_is_explained() {
    against("endless", &["show", "MCP"]).cannot_run("never ends");
    against("crashing", &["show", "MCP"]).cannot_run("stderr: TOKEN is not set");
    against("silent", &["show", "MCP", "--mcp-timeout", "1"])
        .cannot_run("did not answer `initialize` within 1s");
    run(&mut toolcheck(&["show", "--mcp", "./absent-server"]), "")
        .cannot_run("cannot start `./absent-server`");
}

#[test]
fn a_failed_call_shows_the_servers_stderr() {
    let ran = against("paged", &["call", "MCP", "first"]);
    assert!(ran.err.contains("stderr: KeyError: 'id'"), "{}", ran.err);
}

#[test]
fn falling_back_after_silence_is_said() {
    let ran = against("deaf", &["show", "MCP"]);
    assert!(
        ran.code == 0 && ran.err.contains("so 2025-11-25 is used"),
        "{}",
        ran.err
    );
}

#[test]
fn a_url_and_its_headers_stand_wherever_a_command_does() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let server = tool_mcp::Server::per_request(registry(), |registry, request| async move {
        match request.header("x-key") {
            Some("open: sesame") => Ok((registry, ())),
            key => Err(tool_runtime::ToolError::forbidden(format!(
                "Bad key {key:?}."
            ))),
        }
    });
    let listening = runtime.block_on(server.bind(0)).unwrap();
    let url = listening.url().to_owned();
    runtime.spawn(listening.serve());
    let with = |header, arguments: &[&str]| {
        run(
            toolcheck(arguments).args(["--mcp", &url, "--header", header]),
            "",
        )
    };
    for (arguments, expected) in [
        (&["export", "--format", "anthropic"][..], "double"),
        (&["call", "double", r#"{"number": 21}"#], "42"),
        (&["diff", "--mcp", &url], "No changes."),
    ] {
        let ran = with("X-Key: open: sesame", arguments);
        assert!(
            ran.code == 0 && ran.out.contains(expected),
            "{}{}",
            ran.out,
            ran.err
        );
    }
    for (header, cause) in [("X-Key: hunter2", "Bad key"), ("hunter2", "'Name: value'")] {
        let ran = with(header, &["lint"]);
        ran.cannot_run(cause);
        assert!(!ran.err.contains("hunter2"), "{}", ran.err);
    }
    run(&mut toolcheck(&["show", &url]), "").cannot_run("--mcp URL");
    against("real", &["show", "MCP", "--header", "X-Key: 1"]).cannot_run("give its URL");
}

#[test]
fn lint_sees_a_tool_that_no_registry_would_take() {
    let ran = against("malformed", &["lint", "MCP"]);
    assert!(
        ran.code == 1 && ran.out.contains("a b"),
        "{}{}",
        ran.out,
        ran.err
    );
}
