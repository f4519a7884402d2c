//! Each test runs itself again as the server, since the standard streams belong to a process.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tool_mcp::Error;

use crate::bindery::{Bindery, bindery, slow_call};
use crate::client::{OLD, text};
use crate::library::server;
use crate::messages;

const SERVE: &str = "TOOL_MCP_TEST_SERVES";

struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(test: &str) -> Self {
        Self::serving(test, || server().0.serve_stdio())
    }

    fn serving<F: Future<Output = Result<(), Error>>>(test: &str, serve: fn() -> F) -> Self {
        if std::env::var_os(SERVE).is_some() {
            println!("\nready");
            // The runtime is dropped, as at the end of `main`, so a thread that it waits for would show.
            let served = Runtime::new().unwrap().block_on(async { serve().await });
            if let Err(error) = served {
                eprintln!("{error}");
                std::process::exit(1);
            }
            println!("restored");
            std::process::exit(0);
        }
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args([&format!("stdio::{test}"), "--exact", "--nocapture"])
            .env(SERVE, "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "ready"));
        Self { child, lines }
    }

    fn open(&mut self) {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": OLD, "capabilities": {"elicitation": {}}, "clientInfo": client});
        self.ask(json!({"id": 0, "method": "initialize", "params": hello}));
        self.send(json!({"method": "notifications/initialized"}));
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, message: Value) -> Value {
        self.send(message);
        self.next()
    }

    fn ask_raw(&mut self, line: impl AsRef<[u8]>) -> Value {
        let line = [line.as_ref(), b"\n"].concat();
        self.child.stdin.as_ref().unwrap().write_all(&line).unwrap();
        self.next()
    }

    fn next(&mut self) -> Value {
        serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap()
    }

    /// Hangs up, and gives the rest of stdout, and stderr.
    fn close(self) -> (Vec<String>, String) {
        let output = self.child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{stderr}");
        (self.lines.map(Result::unwrap).collect(), stderr)
    }
}

#[test]
fn what_a_tool_prints_goes_to_stderr() {
    let mut process = Process::start("what_a_tool_prints_goes_to_stderr");
    process.open();
    assert_eq!(
        text(&process.ask(json!({"id": 1, "method": "tools/call", "params": {"name": "sweep"}}))),
        "Done."
    );
    assert_eq!(
        process.close(),
        (vec!["restored".into()], "sweeping\nstill sweeping".into())
    );
}

#[test]
fn a_client_may_leave_without_a_word() {
    assert_eq!(
        Process::start("a_client_may_leave_without_a_word")
            .close()
            .0,
        ["restored"]
    );
}

#[test]
fn a_line_that_is_not_json_does_not_end_the_session() {
    let mut process = Process::start("a_line_that_is_not_json_does_not_end_the_session");
    process.open();
    writeln!(process.child.stdin.as_ref().unwrap(), "{{oops").unwrap();
    process.send(json!({"id": 1, "method": "tools/call", "params": {"name": "shelves"}}));
    assert!(process.lines.any(|line| line.unwrap().contains("Poetry")));
    process.close();
}

#[test]
fn cancelling_a_call_withdraws_its_question() {
    let mut process = Process::start("cancelling_a_call_withdraws_its_question");
    process.open();
    let call = json!({"name": "burn", "arguments": {"title": "Odes"}});
    let question = process.ask(json!({"id": 7, "method": "tools/call", "params": call}));
    let withdrawal =
        process.ask(json!({"method": "notifications/cancelled", "params": {"requestId": 7}}));
    assert_eq!(withdrawal["method"], "notifications/cancelled");
    assert_eq!(withdrawal["params"]["requestId"], question["id"]);
    assert_eq!(process.close().0, ["restored"]);
}

fn serve_bindery() -> impl Future<Output = Result<(), Error>> {
    bindery().0.serve_stdio()
}

fn call(id: u32, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

#[test]
fn arguments_are_read_as_in_a_direct_call() {
    let mut process = Process::serving("arguments_are_read_as_in_a_direct_call", serve_bindery);
    process.open();
    for (arguments, direct) in messages::arguments() {
        let request = call(7, json!({"name": "echo", "arguments": "@"})).to_string();
        let response = process.ask_raw(request.replace("\"@\"", &arguments));
        assert_eq!((&response["id"], text(&response)), (&json!(7), &*direct));
    }
    process.close();
}

#[test]
fn an_unreadable_request_is_answered_with_its_id() {
    let test = "an_unreadable_request_is_answered_with_its_id";
    let mut process = Process::serving(test, serve_bindery);
    process.open();
    for (line, id, code) in messages::unreadable() {
        let response = process.ask_raw(&line);
        let answer = (&response["id"], &response["error"]["code"]);
        assert_eq!(answer, (&id, &json!(code)), "{line}");
    }
    let latin1 = b"{\"jsonrpc\":\"2.0\",\"method\":\"ping\",\"params\":{\"a\":\"\xe9\"},\"id\":8}";
    assert_eq!(process.ask_raw(latin1)["id"], 8);
    // Only the request is answered: not the notification, the response or the blank line.
    let lines = concat!(
        r#"{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1e999}}"#,
        "\n",
        r#"{"jsonrpc":"2.0","id":3,"result":{"a":1e999}}"#,
        "\n\r\n\u{feff}",
        r#"{"jsonrpc":"2.0","id":9,"method":"ping"}"#,
        "\r"
    );
    assert_eq!(
        process.ask_raw(lines),
        json!({"jsonrpc": "2.0", "id": 9, "result": {}})
    );
    assert_eq!(process.close().0, ["restored"]);
}

#[test]
fn an_unreadable_answer_ends_its_question() {
    let mut process = Process::start("an_unreadable_answer_ends_its_question");
    process.open();
    let question = process.ask(call(
        7,
        json!({"name": "burn", "arguments": {"title": "Odes"}}),
    ));
    let answer = format!(
        r#"{{"jsonrpc":"2.0","id":{},"result":{{"action":"\ud83d"}}}}"#,
        question["id"]
    );
    assert!(text(&process.ask_raw(answer)).contains("no answer came"));
    process.close();
}

#[test]
fn a_line_over_the_limit_is_refused_with_its_id() {
    let serve = || bindery().0.max_message_bytes(500).serve_stdio();
    let mut process = Process::serving("a_line_over_the_limit_is_refused_with_its_id", serve);
    process.open();
    for size in [500, 66_000, 300_000] {
        let params = json!({"name": "echo", "arguments": {"text": "a".repeat(size)}});
        let id_last =
            format!(r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":7}}"#);
        for line in [call(7, params).to_string(), id_last] {
            let response = process.ask_raw(line);
            assert_eq!(response["id"], 7);
            let message = response["error"]["message"].as_str().unwrap();
            assert!(message.contains("limit of 500 bytes"), "{message}");
        }
    }
    let fits = format!("{:500}", call(8, json!({"name": "echo"})).to_string());
    assert_eq!(process.ask_raw(fits)["result"]["isError"], false);
    process.close();
}

#[test]
fn a_write_finishes_after_stdin_closes() {
    let mut process = Process::serving("a_write_finishes_after_stdin_closes", serve_bindery);
    process.open();
    // rmcp alone would give it 5 seconds. The last line needs no line break.
    let request = call(1, json!({"name": "dry", "arguments": {"seconds": 6}}));
    write!(process.child.stdin.as_ref().unwrap(), "{request}").unwrap();
    let (lines, _) = process.close();
    assert_eq!(text(&lines[0].parse().unwrap()), "Dry.");
}

#[test]
fn a_write_finishes_after_its_client_has_died() {
    let test = "a_write_finishes_after_its_client_has_died";
    let mut process = Process::serving(test, serve_bindery);
    process.open();
    let Process { child, lines } = process;
    drop(lines);
    let write = call(1, json!({"name": "dry", "arguments": {"seconds": 1}}));
    let echo = call(2, json!({"name": "echo"}));
    writeln!(child.stdin.as_ref().unwrap(), "{write}\n{echo}").unwrap();
    let stderr = child.wait_with_output().unwrap().stderr;
    assert!(stderr.starts_with(b"dried"), "{}", stderr.escape_ascii());
}

#[test]
fn a_write_that_outlasts_the_timeout_is_reported() {
    let serve = || {
        bindery()
            .0
            .shutdown_timeout(Duration::from_millis(50))
            .serve_stdio()
    };
    let mut process = Process::serving("a_write_that_outlasts_the_timeout_is_reported", serve);
    process.open();
    process.ask(call(1, slow_call()));
    let output = process.child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "the shutdown cancelled unfinished calls of [\"bind\"], which may have had some effect\n"
    );
}

#[test]
fn a_question_does_not_delay_the_exit() {
    let mut process = Process::start("a_question_does_not_delay_the_exit");
    process.open();
    process.ask(call(
        7,
        json!({"name": "burn", "arguments": {"title": "Odes"}}),
    ));
    let (lines, _) = process.close();
    assert!(
        lines.iter().any(|line| line.contains("burn was not run")),
        "{lines:?}"
    );
}

#[test]
fn a_handle_replaces_the_registry_and_shuts_down_while_stdin_is_open() {
    let serve = || {
        let (server, bindery) = bindery();
        let handle = server.handle();
        tokio::spawn(async move {
            bindery.echoed.acquire().await.unwrap().forget();
            handle.replace(Bindery::registry().read_only());
            bindery.echoed.acquire().await.unwrap().forget();
            handle.shutdown().await
        });
        server.serve_stdio()
    };
    let test = "a_handle_replaces_the_registry_and_shuts_down_while_stdin_is_open";
    let mut process = Process::serving(test, serve);
    process.open();
    let both = [
        process.ask(call(1, json!({"name": "echo"}))),
        process.next(),
    ];
    assert!(
        both.iter()
            .any(|message| message["method"] == "notifications/tools/list_changed")
    );
    assert_eq!(process.ask(call(2, slow_call()))["error"]["code"], -32602);
    assert_eq!(process.ask(call(3, json!({"name": "echo"})))["id"], 3);
    let _stdin = process.child.stdin.take();
    assert_eq!(process.close().0, ["restored"]);
}

#[test]
fn requests_past_the_limit_or_with_an_open_id_are_refused() {
    let serve = || bindery().0.max_requests(2).serve_stdio();
    let test = "requests_past_the_limit_or_with_an_open_id_are_refused";
    let mut process = Process::serving(test, serve);
    process.open();
    process.ask(call(1, slow_call()));
    assert_eq!(
        process.ask(call(1, json!({"name": "echo"})))["error"]["code"],
        -32600
    );
    process.ask(call(2, slow_call()));
    let refused = process.ask(call(3, json!({"name": "echo"})));
    assert!(
        refused["error"]["message"]
            .as_str()
            .unwrap()
            .contains("too many requests")
    );
    for id in [1, 2] {
        process.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    }
    // It could not exit with success if the cancelled calls still ran.
    assert_eq!(process.close().0, ["restored"]);
}

#[test]
fn nothing_more_is_read_while_replies_go_unread() {
    const CALLS: u32 = 200;
    let serve = || bindery().0.max_unread_bytes(50_000).serve_stdio();
    let mut process = Process::serving("nothing_more_is_read_while_replies_go_unread", serve);
    process.open();
    let mut stdin = process.child.stdin.take().unwrap();
    let writer = std::thread::spawn(move || {
        let params = json!({"name": "echo", "arguments": {"text": "a".repeat(10_000)}});
        (1..=CALLS).for_each(|id| writeln!(stdin, "{}", call(id, params.clone())).unwrap());
    });
    std::thread::sleep(Duration::from_secs(2));
    assert!(!writer.is_finished());
    let mut ids: Vec<_> = (0..CALLS)
        .map(|_| process.next()["id"].as_u64().unwrap())
        .collect();
    ids.sort_unstable();
    assert!(ids.into_iter().eq(1..=CALLS.into()));
    process.close();
}
