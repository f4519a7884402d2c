//! What a `tracing` subscriber learns of a call.
//!
//! This is a program of its own because `tracing` caches, for the whole process, whether a span is
//! wanted. Another test's thread, which has no subscriber, could turn it off.

use std::io::{self, Write};
use std::sync::mpsc;

use pollster::block_on;
use tool_runtime::{Call, Registry, Tools, tool, tools};
use tracing_subscriber::fmt::format::FmtSpan;

/// Get an account's balance.
#[tool(read_only, blocking, allow(missing_docs))]
fn balance(account: &str) -> io::Result<usize> {
    tracing::info!("looking it up");
    account
        .strip_prefix("private-")
        .map(str::len)
        .ok_or_else(|| io::Error::other("disk on fire"))
}

fn tools() -> Tools {
    tools![balance]
}

struct Lines(mpsc::Sender<u8>);

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes
            .iter()
            .try_for_each(|byte| self.0.send(*byte))
            .map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn declarations() {
    tool_tests::reviewed("spans", tools());
}

#[test]
fn each_call_is_a_span_with_its_failure_and_without_its_arguments() {
    let registry = Registry::new(tools()).unwrap();
    let calls = || {
        for (id, arguments) in [
            ("good", r#"{"account":"private-1"}"#),
            ("failed", r#"{"account":"private"}"#),
            ("refused", r#"{"private":1}"#),
        ] {
            block_on(registry.call_one(&(), Call::new("balance", arguments).with_id(id)));
        }
    };
    let (send, receive) = mpsc::channel();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(move || Lines(send.clone()));
    tracing::subscriber::with_default(subscriber.finish(), calls);
    // This ends when the last blocking thread lets go of the subscriber.
    let log = String::from_utf8(receive.iter().collect()).unwrap();

    let has_line = |parts: &[&str]| {
        log.lines()
            .any(|line| parts.iter().all(|part| line.contains(part)))
    };
    let names = [
        r#"otel.name="execute_tool balance""#,
        r#"gen_ai.operation.name="execute_tool""#,
        r#"gen_ai.tool.name="balance""#,
    ];
    assert!(has_line(&names), "{log}");
    assert!(
        has_line(&[r#"gen_ai.tool.call.id="good""#, "looking it up"]),
        "{log}"
    );
    assert!(!has_line(&[r#"id="good""#, "error.type"]), "{log}");
    assert!(
        has_line(&[r#"id="failed""#, "ERROR", "disk on fire"]),
        "{log}"
    );
    assert!(
        has_line(&[r#"id="refused""#, r#"error.type="invalid_arguments""#]),
        "{log}"
    );
    assert!(!log.contains("private"), "{log}");
}
