//! The page in a real Chromium, through the browser's own `modelContext`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;
use tool_providers::webmcp;
use tool_runtime::{Declaration, escape_hidden};

const HOSTILE: &str =
    "</script><script>window.pwned = 1</script><!-- ${x} `y` \"z\" \\ \u{2028} CONFIGURATION";

#[test]
#[ignore = "needs Chromium and Node"]
fn the_pages_tools_register_and_reach_sqlite() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut server = Command::new(env!("CARGO_BIN_EXE_shop"))
        .args(["web", "--port", "0", "--db"])
        .arg(file.path())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let url = log.next().unwrap().unwrap().replace("listening on ", "");
    let host = url.trim_start_matches("http://").trim_end_matches('/');

    let extra = |name, host| {
        webmcp::script(
            &[Declaration::new(name, HOSTILE, json!({"type": "object"}))],
            host,
            "/missing",
        )
    };
    let spelt = ('\0'..=char::MAX).map(|it| escape_hidden(it.encode_utf8(&mut [0; 4])));
    let setup = json!({
        "everyHiddenCharacter": spelt.filter(|shown| shown.len() > 4).collect::<String>(),
        "url": url,
        "hostile": HOSTILE,
        "hostileScript": extra("hostile", host),
        "foreignScript": extra("foreign", "shop.example"),
        "screenshot": concat!(env!("CARGO_TARGET_TMPDIR"), "/shop.png"),
    });
    let browser = Command::new("node")
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/shop/web/webmcp.cjs"
        ))
        .arg(setup.to_string())
        .status();
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(browser.expect("node must be on PATH").success());

    let db = rusqlite::Connection::open(file.path()).unwrap();
    let text = |sql| {
        db.query_row(sql, [], |row| row.get::<_, String>(0))
            .unwrap()
    };
    assert_eq!(
        text("SELECT status FROM orders WHERE id = 'ORD-1003'"),
        "cancelled"
    );
    assert_eq!(
        text("SELECT group_concat(order_id) FROM refunds"),
        "ORD-1001"
    );
}
