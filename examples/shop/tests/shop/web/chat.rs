//! The page's chat in a real Chromium. The script starts and kills the shop itself.

use std::process::Command;

use serde_json::json;
use tool_replay::Server;

use crate::chat::harness::{call, says, stream};

const HOSTILE: &str = "<img src=x onerror='window.pwned=1'></p><script>window.pwned=1</script>";

/// Plays one of chat.cjs's scenes, and gives the refunds that were paid.
fn play(scene: &str, flags: &[&str]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let setup = json!({
        "scene": scene,
        "shop": env!("CARGO_BIN_EXE_shop"),
        "db": file.path(),
        "flags": flags,
        "hostile": HOSTILE,
        "screenshots": env!("CARGO_TARGET_TMPDIR"),
    });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shop/web/chat.cjs");
    let node = Command::new("node")
        .arg(script)
        .arg(setup.to_string())
        .status();
    assert!(node.expect("node must be on PATH").success());
    let refunds = "SELECT group_concat(order_id || ' ' || reason) FROM refunds";
    let db = rusqlite::Connection::open(file.path()).unwrap();
    db.query_row(refunds, [], |row| row.get(0)).unwrap()
}

#[test]
#[ignore = "needs Chromium and Node"]
fn of_two_refunds_one_is_approved_and_one_denied_after_a_restart() {
    assert_eq!(play("restart", &[]), "ORD-1001 Returned.");
}

#[test]
#[ignore = "needs Chromium and Node"]
fn a_models_text_stays_text_and_an_edit_is_what_runs() {
    let refund = json!({"order_id": "ORD-1001", "reason": format!("{HOSTILE}\u{202e}")});
    let deltas = [
        json!({"content": HOSTILE}),
        call(0, HOSTILE, "{}"),
        call(1, "refund_order", &refund.to_string()),
    ];
    let replies = [
        stream(deltas, Some("tool_calls")),
        stream([json!({"content": "Lost words."})], None),
        says("Done."),
    ];
    let server = Server::script(replies).unwrap();
    let refunds = play("edit", &["--url", server.url(), "--model", "m"]);
    assert_eq!(refunds, "ORD-1001 Cracked.");
    let last = server.finish().unwrap().pop().unwrap();
    let result = last["messages"].as_array().unwrap().last().unwrap();
    assert!(result["content"].to_string().contains("Cracked."), "{last}");
}
