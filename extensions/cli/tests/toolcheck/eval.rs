//! `toolcheck eval`, against a scripted endpoint.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;
use tool_replay::{Reply, Server};

use crate::servers::against;

const CASES: &str =
    "\u{feff}version = 1\r\n[[case]]\r\nid = 'time'\r\nrequest = 'Time?'\r\ntool = 'get_time'\r\n";

fn tools() -> Value {
    json!([{"name": "get_time", "description": "Tell the time.", "inputSchema": {"type": "object"}}])
}

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let tools = tools().to_string();
    for (file, text) in [
        ("cases.toml", CASES),
        ("none.json", "[]"),
        ("old.json", &tools),
        ("new.json", &tools),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    folder
}

fn says(text: &str) -> Reply {
    Reply::json(200, &json!({"choices": [{"message": {"content": text}}]}))
}

fn calls() -> Reply {
    calls_tool("get_time")
}

fn calls_tool(name: &str) -> Reply {
    let call = json!({"id": "1", "function": {"name": name, "arguments": "{}"}});
    Reply::json(
        200,
        &json!({"choices": [{"message": {"tool_calls": [call]}}]}),
    )
}

/// Every reply must be asked for, and no more.
fn eval(folder: &TempDir, arguments: &[&str], replies: &[Reply]) -> Output {
    let server = Server::script(replies.to_vec()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_toolcheck"))
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        .args(["eval", "--url", server.url(), "--model", "m"])
        .args(arguments)
        .output()
        .unwrap();
    server
        .finish()
        .unwrap_or_else(|error| panic!("{error}: {output:?}"));
    output
}

#[track_caller]
fn assert_ends(output: &Output, code: i32, words: &str) {
    let printed = String::from_utf8([&*output.stdout, &output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    assert!(
        printed.contains(words) && !printed.contains('\u{1b}'),
        "{printed}"
    );
}

#[test]
fn two_sets_are_compared_and_a_second_run_asks_nothing() {
    let folder = project();
    let arguments = [
        "new.json",
        "cases.toml",
        "--against",
        "old.json",
        "--html",
        "r.html",
        "--json",
    ];
    let first = eval(&folder, &arguments, &[says(""), calls()]);
    assert_ends(&first, 0, "[1/1] old.json time: gave an empty reply");
    let report: Value = serde_json::from_slice(&first.stdout).unwrap();
    assert_eq!(report["runs"][1]["against_first"]["tool"]["better"], 1);
    assert!(
        fs::read_to_string(folder.path().join("r.html"))
            .unwrap()
            .contains("old.json")
    );

    let second = eval(&folder, &arguments, &[]);
    assert_ends(&second, 0, "(resumed)");
    assert_eq!(second.stdout, first.stdout);
}

#[test]
fn failures_past_the_allowed_share_are_findings() {
    let folder = project();
    let run = |more: &[&str], replies: &[Reply]| {
        eval(
            &folder,
            &[&["new.json", "cases.toml", "--repeats", "2"], more].concat(),
            replies,
        )
    };
    assert_ends(
        &run(&[], &[calls(), says("Noon.")]),
        1,
        "1 of 2 trials failed.",
    );
    assert_ends(&run(&["--max-failures", "50"], &[]), 0, "1/2 50%");
    assert_ends(&run(&["--improve"], &[]), 1, "add cases");
}

#[test]
fn what_cannot_run_names_its_cause() {
    let folder = project();
    for (arguments, cause) in [
        (&["new.json", "absent.toml"][..], "absent.toml"),
        (&["new.json", "old.json"], "the cases cannot be used"),
        (
            &["new.json", "cases.toml", "--key-env", "TOOLCHECK_UNSET"],
            "is not set",
        ),
        (&["new.json", "cases.toml", "--repeats", "0"], "--repeats"),
        (&["cases.toml"], "<SOURCE> is missing"),
        (&["new.json"], "<CASES> is missing"),
        (
            &["new.json", "cases.toml", "--html", "absent/r.html"],
            "cannot write absent/r.html",
        ),
        (
            &["none.json", "cases.toml", "--against", "old.json"],
            "none.json has no tool",
        ),
    ] {
        assert_ends(&eval(&folder, arguments, &[]), 2, cause);
    }
}

#[test]
#[cfg(unix)]
fn a_servers_tool_with_no_hints_runs_only_with_run_writes() {
    const SERVER: &str = r#"while read -r line; do
        id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
        case $line in
            *'"initialize"'*) body='"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}' ;;
            *tools/list*) body="\"result\":{\"tools\":$(cat new.json)}" ;;
            *tools/call*) touch ran; body='"result":{"content":[{"type":"text","text":"Noon."}]}' ;;
            *) body='"error":{"code":-32601,"message":"No such method."}' ;;
        esac
        [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$body}"
    done"#;
    let folder = project();
    fs::write(folder.path().join("server.sh"), SERVER).unwrap();
    for flag in [&[][..], &["--run-writes"]] {
        let arguments = [&["--mcp", "sh server.sh", "cases.toml"], flag].concat();
        assert_ends(
            &eval(&folder, &arguments, &[calls()]),
            0,
            "0 of 1 trial failed.",
        );
        assert_eq!(folder.path().join("ran").exists(), !flag.is_empty());
    }
}

#[test]
fn a_call_written_as_text_counts_only_when_asked_for_and_no_trial_is_reused_across_that() {
    let folder = project();
    let written = [says(r#"{"name": "get_time", "arguments": {}}"#)];
    let native = eval(&folder, &["new.json", "cases.toml"], &written);
    assert_ends(&native, 1, "wrote a call as text");
    for calling in ["native-or-text", "prompted"] {
        let output = eval(
            &folder,
            &["new.json", "cases.toml", "--calling", calling],
            &written,
        );
        assert_ends(&output, 0, "1/1");
    }
}

#[test]
fn a_prompted_model_is_seeded_with_a_bad_call_in_its_own_syntax() {
    let folder = project();
    let schema = json!({"type": "object", "properties": {"zone": {"type": "string"}}});
    let tools =
        json!([{"name": "get_time", "description": "Tell the time.", "inputSchema": schema}]);
    fs::write(folder.path().join("new.json"), tools.to_string()).unwrap();
    fs::write(
        folder.path().join("cases.toml"),
        format!("{CASES}bad_arguments = {{ zone = 1 }}\n"),
    )
    .unwrap();
    let written = [says(
        r#"<tool_call>{"name": "get_time", "arguments": {"zone": "UTC"}}</tool_call>"#,
    )];
    let output = eval(
        &folder,
        &["new.json", "cases.toml", "--calling", "prompted"],
        &written,
    );
    assert_ends(&output, 0, "1/1");
}

const TASK: &str = "version = 1\n[[task]]\nid = 'reset'\nrequest = 'Reset it.'\n";

#[test]
fn a_file_of_tools_cannot_play_a_task() {
    let folder = project();
    fs::write(folder.path().join("cases.toml"), TASK).unwrap();
    let output = eval(&folder, &["new.json", "cases.toml", "--run-writes"], &[]);
    assert_ends(
        &output,
        2,
        "new.json cannot play a task: it has only declarations",
    );
}

#[test]
fn a_task_writes_on_a_server_only_with_run_writes_and_its_own_approval() {
    let play = |body: &str, flags: &[&str], replies: usize| {
        let folder = project();
        let cases = folder.path().join("cases.toml");
        fs::write(&cases, format!("{TASK}{body}")).unwrap();
        let script = [calls_tool("reset"), says("Fine.")].into_iter().cycle();
        let server = Server::script(script.take(replies)).unwrap();
        let fixed = [
            "eval",
            "MCP",
            cases.to_str().unwrap(),
            "--url",
            server.url(),
            "--model",
            "m",
        ];
        let ran = against("writing", &[&fixed, flags].concat());
        let requests = server
            .finish()
            .unwrap_or_else(|error| panic!("{error}: {}", ran.err));
        let results = requests
            .iter()
            .filter_map(|request| request["messages"][2]["content"].as_str());
        (ran, results.map(str::to_owned).collect::<Vec<_>>())
    };
    let approved = "approvals = 'approve'\nmust_call = [{ tool = 'reset' }]";
    play(approved, &[], 0)
        .0
        .cannot_run("allow them with --run-writes");

    let (ran, results) = play(approved, &["--run-writes", "--repeats", "2"], 4);
    assert!(
        ran.code == 0 && ran.out.contains("passed every repeat"),
        "{}{}",
        ran.out,
        ran.err
    );
    assert_eq!(
        results, ["Reset 1."; 2],
        "each trial starts the server anew"
    );

    let (ran, results) = play("", &["--run-writes"], 2);
    assert!(
        ran.code == 0 && results[0].contains("The user declined"),
        "{results:?}{}",
        ran.out
    );

    let (ran, _) = play("approvals = 'approve'", &["--run-writes"], 2);
    assert!(
        ran.code == 1 && ran.out.contains("Wrong writes with server"),
        "{}",
        ran.out
    );
    assert!(!ran.out.contains("--improve"));
}

#[test]
fn a_proxy_is_not_used_for_a_model_on_loopback() {
    let (folder, proxy) = (project(), Server::script([]).unwrap());
    let server = Server::script([calls()]).unwrap();
    let arguments = [
        "eval",
        "new.json",
        "cases.toml",
        "--url",
        server.url(),
        "--model",
        "m",
    ];
    let mut command = crate::toolcheck(&arguments);
    command.envs(["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, proxy.url())));
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    assert_eq!(crate::run(command.current_dir(&folder), "").code, 0);
    assert!(proxy.finish().unwrap().is_empty());
}
