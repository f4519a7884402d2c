//! Tool sets, and short ways to look at a wire.

use serde_json::{Value, json};
use tool_providers::{Format, LossKind, Wire};
use tool_runtime::{Call, Declaration, Outcome, Registry, Tool, ToolError, Tools};

use crate::vendor::response;

pub(crate) fn zoo() -> Registry {
    Registry::new(tool_tests::zoo::tools()).unwrap()
}

pub(crate) fn zoo_wire(format: Format, tool: &str) -> Wire {
    wire(format, zoo().declaration(tool).unwrap())
}

pub(crate) fn wire(format: Format, declaration: &Declaration) -> Wire {
    Wire::new(format, std::slice::from_ref(declaration)).unwrap()
}

/// A tool with these properties, all optional.
pub(crate) fn declare(name: &str, properties: Value) -> Declaration {
    Declaration::new(
        name,
        "Do it.",
        json!({"type": "object", "properties": properties, "additionalProperties": false}),
    )
}

/// A registry whose tools return their arguments.
pub(crate) fn echoes(declarations: &[Declaration]) -> Registry {
    let echo = |declaration: &Declaration| {
        Tool::dynamic(declaration.clone(), |(), arguments: Value| async {
            Ok::<_, ToolError>(arguments)
        })
    };
    Registry::new(declarations.iter().map(echo).collect::<Tools>()).unwrap()
}

/// Each tool's own object, without the envelope.
pub(crate) fn sent(wire: &Wire) -> Vec<&Value> {
    let tools = wire.tools()[0]
        .get("functionDeclarations")
        .unwrap_or(wire.tools());
    let tools = tools.as_array().unwrap().iter();
    tools
        .map(|tool| {
            tool.get("function")
                .or(tool.get("toolSpec"))
                .unwrap_or(tool)
        })
        .collect()
}

/// The first tool's schema.
pub(crate) fn schema(wire: &Wire) -> &Value {
    let places = [
        "/parameters",
        "/parametersJsonSchema",
        "/input_schema",
        "/inputSchema/json",
        "/inputSchema",
    ];
    places
        .iter()
        .find_map(|place| sent(wire)[0].pointer(place))
        .unwrap_or(&Value::Null)
}

pub(crate) fn loses(wire: &Wire, kind: LossKind) -> bool {
    wire.losses().iter().any(|loss| loss.kind() == kind)
}

/// The first tool's call with this text.
pub(crate) fn call(wire: &Wire, arguments: &str) -> Call {
    let name = sent(wire)[0]["name"].as_str().unwrap();
    wire.calls(&response(wire.format(), &[(name, arguments)]))
        .unwrap()
        .remove(0)
}

pub(crate) fn run(registry: &Registry, calls: Vec<Call>) -> Vec<Outcome> {
    pollster::block_on(registry.call_all(&(), calls))
}

pub(crate) fn models() -> impl Iterator<Item = Format> {
    Format::ALL
        .iter()
        .copied()
        .filter(|format| *format != Format::Mcp)
}

/// What a call is made of, for comparing.
pub(crate) fn parts(calls: &[Call]) -> Vec<(String, String, Option<String>)> {
    calls
        .iter()
        .map(|call| {
            (
                call.tool().into(),
                call.arguments().to_string(),
                call.id().map(Into::into),
            )
        })
        .collect()
}
