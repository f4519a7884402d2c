//! Short ways to make a call and to say how it must end.

use pollster::block_on;
use serde_json::{Value, json};
use tool_runtime::{
    BuildError, Declaration, Effect, ErrorKind, Outcome, Registry, RepairKind, Tool,
};

/// A read-only dynamic tool named `echo`, which returns its arguments.
pub(crate) fn echo(schema: Value, repair: bool) -> Result<Registry, BuildError> {
    let declaration =
        Declaration::new("echo", "Return the arguments.", schema).with_effect(Effect::ReadOnly);
    let tool = Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) });
    Registry::builder().repair(repair).tools(tool).build()
}

/// An [`echo`] whose one parameter, `v`, is optional and has this schema.
pub(crate) fn echo_of(schema: Value) -> Registry {
    echo(
        json!({"type": "object", "properties": {"v": schema}, "additionalProperties": false}),
        true,
    )
    .unwrap()
}

pub(crate) fn call(registry: &Registry, tool: &str, arguments: &str) -> Outcome {
    block_on(registry.call(&(), tool, arguments))
}

/// The call runs, gives `result`, and needs just these repairs.
#[track_caller]
pub(crate) fn runs(
    registry: &Registry,
    tool: &str,
    arguments: &str,
    result: Value,
    repairs: &[RepairKind],
) {
    let outcome = call(registry, tool, arguments);
    assert_eq!(
        outcome.json(),
        Some(&result),
        "{arguments}: {}",
        outcome.text()
    );
    let made: Vec<_> = outcome
        .repairs()
        .iter()
        .map(|repair| repair.kind())
        .collect();
    assert_eq!(made, repairs, "{arguments}");
}

/// The lines of a refusal that name its problems.
#[track_caller]
pub(crate) fn problems(registry: &Registry, tool: &str, arguments: &str) -> Vec<String> {
    let outcome = call(registry, tool, arguments);
    let kind = outcome.error().map(|error| error.kind());
    assert_eq!(
        kind,
        Some(ErrorKind::InvalidArguments),
        "{arguments:.200}: {:.200}",
        outcome.text()
    );
    assert_plain_words(outcome.text());
    let lines = outcome
        .text()
        .lines()
        .filter_map(|line| line.strip_prefix("- "));
    lines.map(str::to_owned).collect()
}

/// Each call is refused with these words, one problem a line.
#[track_caller]
pub(crate) fn refuses(registry: &Registry, tool: &str, cases: &[(&str, &str)]) {
    let differences: Vec<_> = cases
        .iter()
        .filter_map(|(arguments, expected)| {
            let said = problems(registry, tool, arguments).join("\n");
            (said != *expected)
                .then(|| format!("{arguments:.200}\n  said: {said}\n  not:  {expected}"))
        })
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[track_caller]
pub(crate) fn assert_plain_words(text: &str) {
    let rust = [
        "u8",
        "u32",
        "i64",
        "f64",
        "Option",
        "Vec<",
        "String",
        "struct ",
        "variant",
        "untagged enum",
    ];
    let serde = [
        "invalid type",
        "invalid value",
        "missing field",
        "unknown field",
        "deserializ",
        "at line",
    ];
    for word in rust.iter().chain(&serde) {
        assert!(!text.contains(word), "{word:?} shows in: {text}");
    }
}

/// Equal, with `5.0` the same as `5`.
pub(crate) fn same(a: &Value, b: &Value) -> bool {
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
