//! Runs an example's program as its user would.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// Runs `program` with no argument.
///
/// # Panics
/// Unless it succeeds, and prints each of `pieces`, in that order.
pub fn assert_prints(program: &str, pieces: &[&str]) {
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed = String::from_utf8(output.stdout).unwrap();
    pieces.iter().fold(printed.as_str(), |rest, piece| {
        rest.split_once(piece)
            .unwrap_or_else(|| panic!("no {piece:?} in its place in:\n{printed}"))
            .1
    });
}

/// The text that `program mcp` answers one call with.
///
/// # Panics
/// If it gives no result.
pub fn call_over_stdio(program: &str, tool: &str, arguments: &Value) -> String {
    let mut server = Command::new(program)
        .arg("mcp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments, "_meta": meta}});
    writeln!(server.stdin.as_mut().unwrap(), "{request}").unwrap();
    let line = BufReader::new(server.stdout.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert!(server.wait().unwrap().success());
    let reply: Value = serde_json::from_str(&line).unwrap();
    reply["result"]["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("{reply}"))
        .to_owned()
}
