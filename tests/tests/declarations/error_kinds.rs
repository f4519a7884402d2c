//! The text and the JSON of each kind of error.

use std::time::Duration;

use serde_json::json;
use tool_runtime::{ErrorKind, Registry, ToolError, tool, tools};
use tool_tests::{reviewed, zoo};

use crate::support::call;

/// Fail while reading.
#[tool(read_only)]
fn read(#[context] error: &ToolError) -> Result<(), ToolError> {
    Err(error.clone())
}

/// Fail while writing.
#[tool(writes)]
fn write(#[context] error: &ToolError) -> Result<(), ToolError> {
    Err(error.clone())
}

fn registry() -> Registry<ToolError> {
    reviewed("error_kinds", tools![read, write])
}

/// `error` as the model gets it from `tool`.
fn raised(tool: &str, error: ToolError) -> ToolError {
    let outcome = pollster::block_on(registry().call(&error, tool, "{}"));
    let error = outcome.error().unwrap();
    assert_eq!(outcome.text(), error.to_string());
    error.clone()
}

const AGAIN: &str = "Try again; if it keeps failing, tell the user.";
const LESS: &str = "Try again, asking for less if you can; if it keeps failing, tell the user.";
const CHECK: &str = "It may have taken effect: check before you call it again.";

#[track_caller]
fn assert_kind(tool: &str, code: &str, retryable: bool, hint: &str) {
    let kind: ErrorKind = serde_json::from_value(code.into()).unwrap();
    let error = raised(tool, ToolError::new(kind, "It failed."));
    let text = format!("{}: It failed.\n{hint}", code.to_uppercase());
    assert_eq!(error.to_string(), text);
    let shape =
        json!({"code": code, "message": "It failed.", "hint": hint, "retryable": retryable});
    assert_eq!(json!(error), shape);
}

#[test]
fn where_nothing_happened_the_advice_is_the_same_for_any_tool() {
    #[rustfmt::skip]
    let kinds = [
        ("invalid_arguments", false, "Fix the arguments and call it again."),
        ("not_found", false, "Do not repeat this call: check the arguments, or tell the user."),
        ("conflict", false, "Do not repeat this call: look at the present state, then decide."),
        ("forbidden", false, "Do not try another way: stop and tell the user."),
        ("rate_limited", true, "Wait a little, then try again."),
        ("unavailable", true, AGAIN),
        ("unknown_tool", false, "Call one of your tools by its exact name."),
        ("confirmation_required", false, "Do not call it again: tell the user that it awaits their approval."),
        ("in_progress", true, "Wait, then make the same call again to get its result."),
        ("limit_reached", false, "Call no more tools: answer with what you have."),
    ];
    for (code, retryable, hint) in kinds {
        assert_kind("read", code, retryable, hint);
        assert_kind("write", code, retryable, hint);
    }
}

#[test]
fn where_the_end_is_unknown_only_a_safe_tool_may_be_repeated() {
    for code in ["timeout", "database_error", "unknown"] {
        assert_kind(
            "read",
            code,
            true,
            if code == "timeout" { LESS } else { AGAIN },
        );
        assert_kind("write", code, false, CHECK);
    }
    let stop = "Do not call it again unless the user asks.";
    assert_kind("read", "cancelled", false, stop);
    assert_kind("write", "cancelled", false, CHECK);
}

#[test]
fn a_hint_replaces_advice_but_never_a_warning() {
    let hint = |error: ToolError| raised("write", error.with_hint("Ask Ada.")).hint();
    assert_eq!(hint(ToolError::not_found("No.")), "Ask Ada.");
    assert_eq!(hint(ToolError::timeout("No.")), format!("Ask Ada. {CHECK}"));
    assert!(hint(ToolError::forbidden("No.")).ends_with("stop and tell the user."));
}

#[test]
fn retryable_can_be_overridden_either_way() {
    let safe = raised("write", ToolError::timeout("No.").with_retryable(true));
    assert_eq!((safe.is_retryable(), &*safe.hint()), (true, LESS));
    let gone = raised("read", ToolError::unavailable("No.").with_retryable(false));
    assert!(!gone.is_retryable() && gone.hint().starts_with("Do not repeat"));
}

#[test]
fn every_detail_is_in_the_text_and_the_json() {
    let error = ToolError::rate_limited("Too many.")
        .with_code("quota")
        .with_retry_after(Duration::from_millis(1500))
        .with_did_you_mean(["a", "b"])
        .with_use_instead("read");
    let error = raised("write", error);
    let hint = "Use read instead. Try again in 2 seconds.";
    let text = format!("QUOTA: Too many.\nDid you mean \"a\" or \"b\"?\n{hint}");
    assert_eq!(error.to_string(), text);
    let shape = json!({
        "code": "quota", "message": "Too many.", "hint": hint, "retryable": true,
        "retry_after_seconds": 2, "did_you_mean": ["a", "b"], "use_instead": "read",
    });
    assert_eq!(json!(error), shape);
}

#[test]
fn problems_have_a_path_and_a_message() {
    let registry = Registry::new(zoo::tools()).unwrap();
    let outcome = call(&registry, "newtypes", json!({"from": "LIS", "seats": 10}));
    let problem = json!({"path": "seats", "message": "10 is above the maximum, 9."});
    assert_eq!(json!(outcome.error())["problems"], json!([problem]));
}
