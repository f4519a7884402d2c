use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{Wire, WireError};
use tool_runtime::{Output, Registry, Resource, ToolError, tool, tools};

use crate::support::*;
use crate::vendor::{SIGNATURE, response};

/// List the first primes. For a picture use [`chart`].
#[tool(read_only)]
fn primes() -> Vec<u32> {
    vec![2, 3, 5]
}

/// Give a document that refers to another.
#[tool(read_only)]
fn document() -> Value {
    json!({"doc": {"$ref": "#/a"}})
}

/// Draw a chart.
#[tool(read_only)]
fn chart() -> Output {
    Output::text("Sales.")
        .with_image("png", "image/png")
        .with_image("svg", "image/svg+xml")
        .with_resource(Resource::new("file:///sales.csv"))
}

/// Find nothing.
#[tool(read_only)]
fn miss() -> Result<(), ToolError> {
    Err(ToolError::not_found("Nothing is there.").with_use_instead("primes"))
}

pub(crate) fn registry() -> Registry {
    tool_tests::reviewed(
        "replies",
        tools![primes, document, chart, miss].prefix("lab."),
    )
}

/// The reply to parallel calls: an image, a list, a `$ref`, a failure and an unknown tool.
pub(crate) fn reply(registry: &Registry, format: Format) -> Vec<Value> {
    let wire = Wire::new(format, registry.declarations()).unwrap();
    let dot = if matches!(format, Ollama | Mcp) {
        '.'
    } else {
        '_'
    };
    let names =
        ["chart", "primes", "document", "miss", "prime"].map(|name| format!("lab{dot}{name}"));
    let response = response(format, &names.each_ref().map(|name| (name.as_str(), "{}")));
    wire.reply(&response, &run(registry, wire.calls(&response).unwrap()))
        .unwrap()
}

#[test]
fn results_are_shaped_for_each_api() {
    let registry = registry();
    let missed = "NOT_FOUND: Nothing is there.\nUse lab_primes instead.";
    for (format, place, wanted) in [
        (
            OpenAiChat,
            "/2",
            json!({"role": "tool", "tool_call_id": "c1", "content": "[2,3,5]"}),
        ),
        (
            OpenAiChat,
            "/6/content/1/image_url/url",
            json!("data:image/png;base64,cG5n"),
        ),
        (
            OpenAiResponses,
            "/10",
            json!({"type": "function_call_output", "call_id": "c3", "output": missed}),
        ),
        (
            OpenAiResponses,
            "/7/output/1/image_url",
            json!("data:image/png;base64,cG5n"),
        ),
        (
            Anthropic,
            "/1/content/3",
            json!({"type": "tool_result", "tool_use_id": "c3", "content": missed, "is_error": true}),
        ),
        (
            Anthropic,
            "/1/content/0/content/1/source/data",
            json!("cG5n"),
        ),
        (
            Gemini,
            "/1/parts/0/functionResponse/parts/0/inlineData/data",
            json!("cG5n"),
        ),
        (
            Gemini,
            "/1/parts/1/functionResponse",
            json!({"id": "c1", "name": "lab_primes", "response": {"output": [2, 3, 5]}}),
        ),
        (
            Gemini,
            "/1/parts/2/functionResponse/response/output",
            json!(r##"{"doc":{"$ref":"#/a"}}"##),
        ),
        (
            Gemini,
            "/1/parts/3/functionResponse/response",
            json!({"error": missed}),
        ),
        (
            Bedrock,
            "/1/content/0/toolResult/content/1/image/format",
            json!("png"),
        ),
        (
            Bedrock,
            "/1/content/1/toolResult/content",
            json!([{"text": "[2,3,5]"}]),
        ),
        (Bedrock, "/1/content/3/toolResult/status", json!("error")),
        (
            Ollama,
            "/2",
            json!({"role": "tool", "tool_name": "lab.primes", "tool_call_id": "c1", "content": "[2,3,5]"}),
        ),
        (Ollama, "/6/images", json!(["cG5n"])),
        (
            Mcp,
            "/2/result/structuredContent",
            json!({"doc": {"$ref": "#/a"}}),
        ),
        (Mcp, "/3/result/isError", json!(true)),
        (Mcp, "/4/error/code", json!(-32602)),
    ] {
        assert_eq!(
            json!(reply(&registry, format)).pointer(place),
            Some(&wanted),
            "{format} {place}"
        );
    }
}

#[test]
fn reasoning_goes_back_and_a_refused_image_type_does_not() {
    let registry = registry();
    for format in models() {
        let reply = reply(&registry, format);
        let kept = if matches!(format, OpenAiChat | OpenAiChatStrict | Ollama | LlamaCpp) {
            "A tool would help."
        } else {
            SIGNATURE
        };
        assert!(reply[0].to_string().contains(kept), "{format}");
        assert!(!json!(reply).to_string().contains("c3Zn"));
    }
}

#[test]
fn the_model_reads_only_names_that_it_knows() {
    let registry = registry();
    for format in models().filter(|format| *format != Ollama) {
        let wire = Wire::new(format, registry.declarations()).unwrap();
        assert_eq!(
            sent(&wire)[0]["description"],
            "List the first primes. For a picture use lab_chart."
        );
        let reply = json!(reply(&registry, format)).to_string();
        assert!(
            reply.contains(r#"Did you mean \"lab_primes\""#) && !reply.contains("lab."),
            "{reply}"
        );
    }
    let declarations = [declare("a", json!({"zip code": {"type": "integer"}}))];
    let wire = wire(Anthropic, &declarations[0]);
    let response = response(Anthropic, &[("a", r#"{"zip_code": "x"}"#)]);
    let reply = wire
        .reply(
            &response,
            &run(&echoes(&declarations), wire.calls(&response).unwrap()),
        )
        .unwrap();
    let text = reply[1].to_string();
    assert!(
        text.contains("zip_code") && !text.contains("zip code"),
        "{text}"
    );
}

#[test]
fn every_call_needs_its_own_outcome() {
    let registry = registry();
    for &format in Format::ALL {
        let wire = Wire::new(format, registry.declarations()).unwrap();
        let response = response(format, &[("lab.primes", "{}"), ("lab.miss", "{}")]);
        let mut outcomes = run(&registry, wire.calls(&response).unwrap());
        assert!(matches!(
            wire.reply(&response, &outcomes[..1]),
            Err(WireError::Outcomes { .. })
        ));
        outcomes.reverse();
        assert!(matches!(
            wire.reply(&response, &outcomes),
            Err(WireError::Outcomes { .. })
        ));
    }
}

/// What the model reads after one call in OpenAI's strict form, when only the first tool was declared.
fn strict_answer(
    declarations: &[tool_runtime::Declaration],
    name: &str,
    arguments: &str,
) -> String {
    let wire = crate::support::wire(Format::OpenAiChatStrict, &declarations[0]);
    let call =
        json!({"id": "c", "type": "function", "function": {"name": name, "arguments": arguments}});
    let response = json!({"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}]});
    let registry = crate::support::echoes(declarations);
    let outcomes = pollster::block_on(registry.call_all(&(), wire.calls(&response).unwrap()));
    wire.reply(&response, &outcomes).unwrap()[1]["content"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_refusal_speaks_of_pairs_and_of_undeclared_tools_as_the_model_will_see_them() {
    let grams = json!({"grams": {"type": "object", "additionalProperties": {"type": "integer"}}});
    let tools = [
        crate::support::declare("weigh", grams),
        crate::support::declare("recipes.list", json!({})),
    ];
    let refusal = strict_answer(&tools, "weigh", r#"{"grams": {"key": "egg", "value": 1}}"#);
    assert!(
        refusal.ends_with("send such a list, even for one pair."),
        "{refusal}"
    );
    assert!(strict_answer(&tools, "recipes_lst", "{}").contains("Did you mean \"recipes_list\"?"));
}

#[test]
fn a_vendors_numeric_code_is_kept() {
    let wire = tool_providers::Wire::new(Format::Gemini, &[]).unwrap();
    let error = wire
        .calls(&json!({"error": {"message": "Slow down.", "status": "BUSY", "code": 429}}))
        .unwrap_err();
    assert!(matches!(
        error,
        WireError::Vendor {
            number: Some(429),
            ..
        }
    ));
    assert!(
        error.to_string().ends_with("Slow down. (BUSY, 429)"),
        "{error}"
    );
}
