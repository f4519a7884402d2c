//! Each test runs itself again as the server, since the standard streams belong to a process.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::client::{OLD, text};
use crate::library::server;

const SERVE: &str = "TOOL_MCP_TEST_SERVES";

struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(test: &str) -> Self {
        if std::env::var_os(SERVE).is_some() {
            println!("\nready");
            tokio::runtime::Runtime::new()
                .unwrap()
                .block_on(server().0.serve_stdio())
                .unwrap();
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
