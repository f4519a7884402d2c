//! Uses the built server as a client does.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

const SERVER: &str = env!("CARGO_BIN_EXE_from-rmcp");

struct Session {
    server: Child,
    messages: BufReader<ChildStdout>,
    sent: u32,
}

impl Session {
    fn open() -> Self {
        let mut server = Command::new(SERVER)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let messages = BufReader::new(server.stdout.take().unwrap());
        let mut session = Self {
            server,
            messages,
            sent: 0,
        };
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {"elicitation": {}},
            "clientInfo": {"name": "test", "version": "1"},
        });
        session.request("initialize", hello);
        session.send(json!({"method": "notifications/initialized"}));
        session
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.messages.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Gives the server's next message, which is its response or its question.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        self.send(json!({"id": self.sent, "method": method, "params": params}));
        self.receive()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn text(response: &Value) -> &str {
    let text = response["result"]["content"][0]["text"].as_str();
    text.unwrap_or_else(|| panic!("no text in {response}"))
}

#[test]
fn the_server_keeps_its_prompt_its_resource_and_its_own_tools() {
    let mut session = Session::open();
    let list = session.request("tools/list", json!({}));
    let tools = list["result"]["tools"].as_array().unwrap();
    let names: Vec<_> = tools.iter().map(|tool| &tool["name"]).collect();
    let expected = [
        "add_note",
        "count_notes",
        "delete_note",
        "read_note",
        "search_notes",
    ];
    assert_eq!(names, expected);

    let prompt = session.request("prompts/get", json!({"name": "tidy"}));
    assert_eq!(prompt["result"]["messages"][0]["role"], "user");
    let titles = session.request("resources/read", json!({"uri": "notes://titles"}));
    assert_eq!(
        titles["result"]["contents"][0]["text"],
        "Bread\nGarden\nTrip"
    );
}

#[test]
fn a_moved_tool_sees_what_an_rmcp_tool_wrote_and_checks_its_arguments() {
    let mut session = Session::open();
    let note = json!({"title": "Aquarium", "text": "Change the water."});
    assert_eq!(text(&session.call("add_note", note)), "Added.");

    let repaired = session.call("search_notes", json!({"word": "water", "limit": "2"}));
    assert_eq!(text(&repaired), r#"["Aquarium","Bread"]"#);
    let refused = session.call("search_notes", json!({"word": "water", "limit": 500}));
    assert!(text(&refused).contains("500 is above the maximum, 50"));
}

#[test]
fn a_result_written_for_rmcp_stays_a_success_or_a_failure() {
    let mut session = Session::open();
    let found = session.call("read_note", json!({"title": "Trip"}));
    assert_eq!(text(&found), "The night train leaves at ten.");
    assert_eq!(found["result"]["isError"], false);
    let missing = session.call("read_note", json!({"title": "Tax"}));
    assert!(text(&missing).contains("No note has that title."));
    assert_eq!(missing["result"]["isError"], true);
}

#[test]
fn a_note_is_deleted_only_with_approval() {
    let mut session = Session::open();
    for (approve, left) in [(false, "3"), (true, "2")] {
        let question = session.call("delete_note", json!({"title": "Trip"}));
        assert_eq!(question["method"], "elicitation/create");
        let answer = json!({"action": "accept", "content": {"approve": approve}});
        session.send(json!({"id": question["id"], "result": answer}));
        assert_eq!(session.receive()["result"]["isError"], !approve);
        assert_eq!(text(&session.call("count_notes", json!({}))), left);
    }
}

#[test]
#[ignore = "needs Python's mcp"]
fn the_official_client_uses_all_of_it_in_both_revisions() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/from-rmcp/client.py");
    for revision in ["2025-11-25", "2026-07-28"] {
        let mut python = Command::new("python3");
        let output = python.args([script, SERVER, revision]).output();
        let output = output.expect("source .ci/setup/tools.sh first");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{revision}: {said}");
    }
}
