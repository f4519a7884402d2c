//! The test binary runs itself as a server of revision 2025-11-25, in a folder that holds its script.

use std::io::Write;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, process, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::declared;

const ROLE: &str = "MCP_TEST_ROLE";
const TOOLS: [&str; 13] = [
    "ask",
    "chatter",
    "die",
    "env",
    "fail",
    "flood",
    "hang",
    "huge",
    "launch",
    "pid",
    "read_and_die",
    "reply",
    "slow",
];

pub(crate) struct Script(TempDir);

impl Script {
    pub(crate) fn new() -> Self {
        let mut tools = TOOLS.map(declared);
        tools[10]["annotations"] = json!({"readOnlyHint": true});
        Self::listing(json!(tools))
    }

    pub(crate) fn listing(tools: Value) -> Self {
        let script = Self(TempDir::new().unwrap());
        script.write("tools.json", &tools.to_string());
        script
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap_or_default()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = own_binary("server");
        command.current_dir(self.0.path());
        command
    }

    /// A program that starts the server and then waits.
    pub(crate) fn host(&self) -> Command {
        let mut command = own_binary("host");
        command.current_dir(self.0.path());
        command
    }

    /// How many messages with this method the server has read, in all its lives.
    pub(crate) fn received(&self, method: &str) -> usize {
        self.read("log")
            .lines()
            .filter(|line| *line == method)
            .count()
    }
}

fn own_binary(role: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args([
            "child::a_call_gives_the_servers_result",
            "--exact",
            "--nocapture",
        ])
        .env(ROLE, role);
    command
}

pub(crate) async fn play_if_asked() {
    match env::var(ROLE).as_deref() {
        Ok("server") => serve(),
        Ok("host") => {
            let client = tool_mcp::Client::spawn(own_binary("server")).await.unwrap();
            let result = client.call("launch", &json!({})).await.unwrap();
            fs::write("pids", result["content"][0]["text"].as_str().unwrap()).unwrap();
            std::future::pending().await
        }
        _ => {}
    }
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    println!("{message}");
}

fn text(text: impl ToString) -> Value {
    json!({"content": [{"type": "text", "text": text.to_string()}]})
}

fn serve() -> ! {
    // This ends the line that the test harness began.
    println!();
    if let Ok(complaint) = fs::read_to_string("crash") {
        eprintln!("{complaint}");
        process::exit(3);
    }
    let mut log = fs::File::options()
        .append(true)
        .create(true)
        .open("log")
        .unwrap();
    let mut is_stubborn = false;
    for line in std::io::stdin().lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let (id, params) = (&message["id"], &message["params"]);
        let method = message["method"].as_str().unwrap_or_default();
        log.write_all(format!("{method}\n").as_bytes()).unwrap();
        is_stubborn |= params["name"] == "launch";
        let result = match method {
            "initialize" => {
                Some(json!({"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}))
            }
            "tools/list" => Some(page(
                params["cursor"]
                    .as_str()
                    .map_or(0, |at| at.parse().unwrap()),
            )),
            "tools/call" => run(id, params),
            // A question's id is that of its call.
            "" => Some(text(&message["result"])),
            _ if id.is_null() => None,
            _ => {
                send(json!({"id": id, "error": {"code": -32601, "message": "Method not found"}}));
                None
            }
        };
        if let Some(result) = result {
            send(json!({"id": id, "result": result}));
        }
    }
    if is_stubborn {
        thread::sleep(Duration::from_secs(300));
    }
    process::exit(0)
}

fn page(at: usize) -> Value {
    let tools: Vec<Value> =
        serde_json::from_str(&fs::read_to_string("tools.json").unwrap()).unwrap();
    let has_more = at + 2 < tools.len() || fs::exists("endless").unwrap();
    let page: Vec<_> = tools.iter().skip(at).take(2).collect();
    json!({"tools": page, "nextCursor": has_more.then(|| (at + 2).to_string())})
}

fn run(id: &Value, params: &Value) -> Option<Value> {
    let arguments = &params["arguments"];
    let report = |done: u64| {
        let report = json!({"progressToken": params["_meta"]["progressToken"], "progress": done});
        send(json!({"method": "notifications/progress", "params": report}));
    };
    match params["name"].as_str().unwrap() {
        "ask" => {
            let form = json!({"message": "Who\u{202e}?", "requestedSchema": {"type": "object", "properties": {}}});
            send(json!({"id": id, "method": "elicitation/create", "params": form}));
        }
        "chatter" => loop {
            println!("Still here.");
        },
        "die" | "read_and_die" => process::exit(1),
        "env" => {
            return Some(text(json!(
                env::vars().map(|(name, _)| name).collect::<Vec<_>>()
            )));
        }
        "fail" => send(json!({"id": id, "error": arguments})),
        "flood" => (1..u64::MAX).for_each(report),
        "hang" => report(1),
        "huge" => return Some(text("x".repeat(100_000))),
        "launch" => {
            #[expect(clippy::zombie_processes, reason = "the client must end it")]
            let grandchild = Command::new("sleep").arg("300").spawn().unwrap();
            return Some(text(format!("{} {}", process::id(), grandchild.id())));
        }
        "pid" => return Some(text(process::id())),
        "slow" => {
            for done in 1..=60 {
                report(done);
                thread::sleep(Duration::from_millis(100));
            }
            return Some(text("Done."));
        }
        _ => return Some(arguments.clone()),
    }
    None
}
