//! Internals reach the host, and never the model.

use std::error::Error;
use std::io;

use serde_json::json;
use tool_runtime::{Outcome, Registry, ToolError, Tools, tool, tools};
use tool_tests::reviewed;

use crate::support::call;

const SECRET: &str = "token=EXAMPLE";

#[derive(Debug, thiserror::Error, ToolError)]
#[error("query failed")]
#[tool_error(database_error)]
struct QueryError(#[source] io::Error);

/// Fail with a derived mapping.
#[tool(read_only)]
fn derived() -> Result<(), QueryError> {
    Err(QueryError(io::Error::other(SECRET)))
}

/// Fail with no mapping.
#[tool(read_only)]
fn unmapped() -> io::Result<()> {
    Err(io::Error::other(SECRET))
}

/// Fail with a long chain.
#[tool(read_only)]
fn chained() -> anyhow::Result<()> {
    Err(anyhow::anyhow!("{SECRET}\n{}", "x".repeat(500)).context("loading"))
}

/// Panic.
#[tool(writes)]
fn panics() {
    panic!("{SECRET}");
}

/// Panic after waiting.
#[tool(writes)]
async fn panics_later() {
    std::future::ready(()).await;
    panic!("{SECRET}");
}

/// Panic on another thread.
#[tool(writes, blocking)]
fn panics_elsewhere() {
    panic!("{SECRET}");
}

/// Fail with a `ToolError` under some context.
#[tool(read_only)]
fn wrapped() -> anyhow::Result<()> {
    Err(anyhow::Error::from(ToolError::not_found("No such order.")).context(SECRET))
}

/// Fail with words for the model.
#[tool(read_only)]
fn worded() -> Result<(), &'static str> {
    Err("The shop is closed.")
}

const HIDING: [&str; 6] = [
    "derived",
    "unmapped",
    "chained",
    "panics",
    "panics_later",
    "panics_elsewhere",
];

fn all() -> Tools {
    tools![
        derived,
        unmapped,
        chained,
        panics,
        panics_later,
        panics_elsewhere,
        wrapped,
        worded
    ]
}

fn run(name: &str) -> Outcome {
    call(&reviewed("hidden_errors", all()), name, json!({}))
}

#[test]
fn the_cause_is_in_the_source_and_in_neither_the_text_nor_the_json() {
    for name in HIDING {
        let outcome = run(name);
        let error = outcome.error().unwrap();
        let shown = format!("{} {}", outcome.text(), json!(error));
        assert!(!shown.contains(SECRET), "{shown}");
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        assert!(causes.any(|it| it.to_string().contains(SECRET)), "{name}");
    }
}

#[test]
fn a_fixed_sentence_stands_for_the_cause() {
    let first_line = |name| run(name).text().lines().next().unwrap().to_owned();
    let database = "DATABASE_ERROR: The tool's database failed.";
    assert_eq!(first_line("derived"), database);
    for name in &HIDING[1..] {
        assert_eq!(first_line(name), "UNKNOWN: The tool failed unexpectedly.");
    }
}

#[test]
fn a_panic_in_a_write_warns_and_the_registry_goes_on() {
    let registry = Registry::new(all()).unwrap();
    for name in &HIDING[3..] {
        let outcome = call(&registry, name, json!({}));
        assert!(outcome.text().contains("may have taken effect"), "{name}");
    }
    let next = call(&registry, "worded", json!({}));
    assert_eq!(next.error().unwrap().message(), "The shop is closed.");
}

#[test]
fn a_tool_error_in_the_chain_is_used_without_its_wrapping() {
    let outcome = run("wrapped");
    assert!(outcome.text().starts_with("NOT_FOUND: No such order.\n"));
    assert!(!outcome.text().contains(SECRET));
}

#[test]
fn reveal_errors_shows_the_start_of_the_cause_on_one_line() {
    let builder = Registry::builder().tools(all()).reveal_errors(true);
    let registry = builder.build().unwrap();
    for name in HIDING {
        let outcome = call(&registry, name, json!({}));
        let message = outcome.error().unwrap().message();
        let (_, cause) = message.split_once(" Cause: ").expect(message);
        assert!(cause.contains(SECRET) && !cause.contains('\n'), "{cause}");
        assert!(cause.trim_end_matches('…').chars().count() <= 200);
    }
}
