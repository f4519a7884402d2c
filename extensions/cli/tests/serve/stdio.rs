//! A client that writes each request of 2026-07-28 by hand, so that a test can send any.

use std::process::{Output, Stdio};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

pub(crate) const TOOLCHECK: &str = env!("CARGO_BIN_EXE_toolcheck");

pub(crate) fn serve(arguments: &[&str]) -> Command {
    let mut command = Command::new(TOOLCHECK);
    command
        .arg("serve")
        .args(arguments)
        .env_remove("CLICOLOR_FORCE")
        .kill_on_drop(true);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// The exit code and stderr.
pub(crate) fn ending(output: Output) -> (i32, String) {
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub(crate) fn text(result: &Value) -> &str {
    result["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("{result}"))
}

pub(crate) struct Session {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    last_id: u32,
    pub(crate) can_ask: bool,
    /// The token of each report of progress so far, which is the id of a request.
    pub(crate) progress: Vec<Value>,
}

impl Session {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self {
            child,
            lines,
            last_id: 0,
            can_ask: true,
            progress: Vec::new(),
        }
    }

    async fn request(&mut self, method: &str, mut params: Value) -> Value {
        self.last_id += 1;
        let capabilities = if self.can_ask {
            json!({"elicitation": {"form": {}}})
        } else {
            json!({})
        };
        params["_meta"] = json!({
            "progressToken": self.last_id,
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": capabilities,
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        });
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        let input = self.child.stdin.as_mut().unwrap();
        input
            .write_all(format!("{request}\n").as_bytes())
            .await
            .unwrap();
        loop {
            let line = self
                .lines
                .next_line()
                .await
                .unwrap()
                .expect("toolcheck ended");
            let mut message: Value = serde_json::from_str(&line).unwrap();
            if message["id"] == self.last_id {
                return message
                    .get_mut("result")
                    .map(Value::take)
                    .unwrap_or(message);
            }
            self.progress
                .push(message["params"]["progressToken"].take());
        }
    }

    pub(crate) async fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({})).await["tools"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub(crate) async fn names(&mut self) -> Vec<String> {
        let tools = self.tools().await;
        tools
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    pub(crate) async fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
            .await
    }

    /// Calls again, with `answer` to the one question in `asked`.
    pub(crate) async fn answer(
        &mut self,
        name: &str,
        arguments: Value,
        asked: &Value,
        answer: Value,
    ) -> Value {
        let key = asked["inputRequests"]
            .as_object()
            .and_then(|it| it.keys().next());
        let key = key.unwrap_or_else(|| panic!("{asked}"));
        let params = json!({"name": name, "arguments": arguments, "requestState": asked["requestState"], "inputResponses": {key: answer}});
        self.request("tools/call", params).await
    }

    /// Closes stdin, and gives the exit code and stderr.
    pub(crate) async fn end(self) -> (i32, String) {
        ending(self.child.wait_with_output().await.unwrap())
    }
}

pub(crate) fn approval() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}
