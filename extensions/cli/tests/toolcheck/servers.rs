//! The test binary runs itself as the server: the real one, or one with a quirk.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use tool_runtime::{Registry, tool, tools};

use crate::{Ran, run, toolcheck};

const KIND: &str = "TOOLCHECK_TEST_SERVER";

/// Double a number.
#[tool(read_only)]
fn double(
    /// The number.
    number: u8,
) -> u16 {
    u16::from(number) * 2
}

/// Reset the counter.
#[tool(destructive, confirm)]
fn reset() -> String {
    static RESETS: AtomicU32 = AtomicU32::new(1);
    format!("Reset {}.", RESETS.fetch_add(1, Ordering::SeqCst))
}

pub(crate) fn registry() -> Registry<()> {
    Registry::new(tools![double]).unwrap()
}

/// Runs toolcheck, with `MCP` among the arguments standing for the server.
pub(crate) fn against(kind: &str, arguments: &[&str]) -> Ran {
    let program = std::env::current_exe()
        .unwrap()
        .to_string_lossy()
        .into_owned();
    let server = format!(
        "--mcp='{program}' live::a_live_server_declares_what_its_registry_does --exact --nocapture"
    );
    let arguments: Vec<_> = arguments
        .iter()
        .map(|&word| if word == "MCP" { &server } else { word })
        .collect();
    run(toolcheck(&arguments).env(KIND, kind), "")
}

pub(crate) fn serve_if_asked() {
    let Ok(kind) = std::env::var(KIND) else {
        return;
    };
    // Ends the line that the test harness began.
    println!();
    let registry = match kind.as_str() {
        "real" => Some(registry()),
        "writing" => Some(
            Registry::builder()
                .tools(tools![reset])
                .single_user()
                .build()
                .unwrap(),
        ),
        _ => None,
    };
    if let Some(registry) = registry {
        let server = tool_mcp::Server::new(registry, ());
        tokio::runtime::Runtime::new()
            .unwrap()
            .block_on(server.serve_stdio())
            .unwrap();
    } else {
        serve_with_handshake(&kind);
    }
    std::process::exit(0);
}

fn serve_with_handshake(kind: &str) {
    let mut ready = false;
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let page = |name| json!([{"name": name, "inputSchema": {"type": "object"}}]);
        let mut reply = match (kind, request["method"].as_str().unwrap_or_default()) {
            ("silent", _) | ("deaf", "server/discover") | (_, "") => continue,
            ("crashing", _) => {
                eprintln!("TOKEN is not set");
                std::process::exit(3);
            }
            (_, "initialize") => {
                json!({"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}})
            }
            (_, "notifications/initialized") => {
                ready = true;
                println!("{}", json!({"jsonrpc": "2.0", "id": 2, "method": "ping"}));
                continue;
            }
            _ if !ready => return,
            ("paged" | "deaf", "tools/list") if request["params"]["cursor"] == "2" => {
                json!({"result": {"tools": page("second")}})
            }
            ("malformed", "tools/list") => {
                json!({"result": {"tools": [{"name": "a b", "inputSchema": {"required": "id"}}]}})
            }
            (_, "tools/list") => json!({"result": {"tools": page("first"), "nextCursor": "2"}}),
            _ => {
                eprintln!("KeyError: 'id'");
                json!({"error": {"code": -32602, "message": "Bad arguments"}})
            }
        };
        (reply["jsonrpc"], reply["id"]) = ("2.0".into(), request["id"].clone());
        println!("{reply}");
    }
}
