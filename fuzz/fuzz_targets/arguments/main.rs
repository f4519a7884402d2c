//! Sends any text to several tools, with repair on and off, and holds each answer to the invariants.

#![no_main]

mod tools;

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use tool_runtime::{Registry, ToolError};

static REPAIRING: LazyLock<Registry> = LazyLock::new(|| tools::registry(true));
static STRICT: LazyLock<Registry> = LazyLock::new(|| tools::registry(false));

fuzz_target!(|text: &str| {
    let reference = serde_json::from_str::<Value>(text).ok();
    for declaration in STRICT.declarations() {
        let name = declaration.name();
        let (strict, repaired) = (STRICT.check(name, text), REPAIRING.check(name, text));
        if let Ok(value) = &strict {
            let sent = reference.as_ref().expect("only JSON passes without repair");
            if name != "typed" {
                assert!(same(value, sent), "{name} changed {sent} to {value}");
            }
            match &repaired {
                Ok(repaired) => assert_eq!(repaired, value, "{name} repaired a valid value"),
                Err(error) => assert!(is_guarded_key(error), "{name}: {error}"),
            }
        }
        if let Ok(value) = &repaired {
            let again = STRICT.check(name, value);
            assert!(
                again.as_ref().is_ok_and(|again| same(again, value)),
                "{name}: {value} then gave {again:?}"
            );
        }
        for error in [strict, repaired].into_iter().filter_map(Result::err) {
            assert_readable(&error);
        }
    }
});

/// Equal, with `5.0` the same as `5`.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

/// The two valid calls that an open object refuses while repair is on.
fn is_guarded_key(error: &ToolError) -> bool {
    let mut messages = error.problems().iter().map(|problem| problem.message());
    messages
        .all(|message| message.contains("not spelt as declared") || message.contains("no wrapper"))
}

fn assert_readable(error: &ToolError) {
    let (text, problems) = (error.to_string(), error.problems());
    assert!((1..=10).contains(&problems.len()), "{text}");
    assert_eq!(
        text.lines().count(),
        problems.len() + 2,
        "a forged line in {text:?}"
    );
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n'),
        "{text:?}"
    );
    assert!(
        problems
            .iter()
            .all(|problem| problem.message().chars().count() < 600),
        "{text}"
    );
}
