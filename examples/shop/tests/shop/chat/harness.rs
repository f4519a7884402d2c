//! Runs the program, and scripts the model.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::{Value, json};
use tool_replay::{Reply, Server};

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) succeeded: bool,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) requests: Vec<Value>,
}

impl Run {
    /// The tool results in the last request, as the model reads them.
    pub(crate) fn results(&self) -> Vec<&str> {
        let messages = self.requests.last().unwrap()["messages"]
            .as_array()
            .unwrap();
        let results = messages.iter().filter(|message| message["role"] == "tool");
        (results.map(|message| message["content"].as_str().unwrap())).collect()
    }
}

/// `shop chat`, with nothing from the environment that names an endpoint or an account.
pub(crate) fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shop"));
    command.env_clear().args(["chat", "--model", "smollm3-3b"]);
    command
}

pub(crate) fn chat(server: Server, arguments: &[&str], typed: &str) -> Run {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(typed.as_bytes()).unwrap();
    input.rewind().unwrap();
    let mut command = command();
    command.args(["--url", server.url()]).args(arguments);
    let output = command.stdin(input).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Run {
        succeeded: output.status.success(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        requests: (server.finish()).unwrap_or_else(|fault| panic!("{fault:#}\n{stderr}")),
        stderr,
    }
}

pub(crate) fn scripted(
    replies: impl IntoIterator<Item = Reply>,
    arguments: &[&str],
    typed: &str,
) -> Run {
    chat(Server::script(replies).unwrap(), arguments, typed)
}

/// One event for each delta, and a last one if there is a reason to finish.
pub(crate) fn stream(deltas: impl IntoIterator<Item = Value>, finish: Option<&str>) -> Reply {
    let deltas = deltas.into_iter().map(|delta| (delta, None));
    let last = finish.map(|reason| (json!({}), Some(reason)));
    Reply::events(deltas.chain(last).map(|(delta, reason)| {
        json!({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})
    }))
}

pub(crate) fn says(text: &str) -> Reply {
    stream(
        [json!({"role": "assistant", "content": text})],
        Some("stop"),
    )
}

pub(crate) fn call(index: usize, name: &str, arguments: &str) -> Value {
    let function = json!({"name": name, "arguments": arguments});
    json!({"tool_calls": [{"index": index, "id": format!("call_{index}"), "type": "function", "function": function}]})
}

pub(crate) fn calls(name: &str, arguments: &str) -> Reply {
    stream([call(0, name, arguments)], Some("tool_calls"))
}
