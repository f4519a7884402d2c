use serde_json::{Value, json};
use tool_runtime::{Declaration, Outcome, Registry, Tool, Tools};

pub(crate) fn call(registry: &Registry, name: &str, arguments: Value) -> Outcome {
    pollster::block_on(registry.call(&(), name, arguments))
}

/// The text of a call that must fail.
#[track_caller]
pub(crate) fn refusal(registry: &Registry, name: &str, arguments: Value) -> String {
    let outcome = call(registry, name, arguments);
    assert!(outcome.is_error(), "it ran: {}", outcome.text());
    outcome.text().to_owned()
}

/// The text of the error that `tools` must give at build.
#[track_caller]
pub(crate) fn mistake(tools: impl Into<Tools>) -> String {
    Registry::new(tools).unwrap_err().to_string()
}

#[track_caller]
pub(crate) fn description<'r>(registry: &'r Registry, tool: &str) -> &'r str {
    registry.declaration(tool).unwrap().description()
}

#[track_caller]
pub(crate) fn parameter<'r>(registry: &'r Registry, tool: &str, name: &str) -> &'r Value {
    &registry.declaration(tool).unwrap().input_schema()["properties"][name]
}

/// A dynamic tool that returns its arguments.
pub(crate) fn echo(declaration: Declaration) -> Tool {
    Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) })
}

/// A dynamic tool with nothing but a name.
pub(crate) fn named(name: &str) -> Tool {
    echo(Declaration::new(name, "Echo.", json!({"type": "object"})))
}
