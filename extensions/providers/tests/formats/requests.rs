//! Request bodies, tool choices and cache marks.

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{ToolChoice, Wire, WireError};

use crate::support::{declare, echoes, models, run};
use crate::vendor::response;

fn garden(format: Format) -> Wire {
    let tools = ["garden.water", "dig"].map(|name| declare(name, json!({})));
    Wire::new(format, &tools).unwrap()
}

fn water() -> ToolChoice {
    ToolChoice::Tool("garden.water".into())
}

fn ask(wire: &Wire, choice: ToolChoice) -> Result<Value, WireError> {
    wire.request(Some("Be brief."), &[wire.user("Hi.")], choice)
}

#[test]
fn each_part_goes_where_the_api_wants_it() {
    let user = json!({"role": "user", "content": "Hi."});
    let system = json!({"role": "system", "content": "Be brief."});
    for format in models() {
        let wire = garden(format);
        let tools = wire.tools();
        let expected = match format {
            OpenAiResponses | OpenAiResponsesStrict => {
                json!({"instructions": "Be brief.", "input": [user], "tools": tools})
            }
            Anthropic | AnthropicStrict => {
                json!({"system": "Be brief.", "messages": [user], "tools": tools})
            }
            Gemini => json!({
                "systemInstruction": {"parts": [{"text": "Be brief."}]},
                "contents": [{"role": "user", "parts": [{"text": "Hi."}]}],
                "tools": tools,
            }),
            Bedrock => json!({
                "system": [{"text": "Be brief."}],
                "messages": [{"role": "user", "content": [{"text": "Hi."}]}],
                "toolConfig": {"tools": tools},
            }),
            Ollama => json!({"messages": [system, user], "tools": tools, "stream": false}),
            _ => json!({"messages": [system, user], "tools": tools}),
        };
        assert_eq!(ask(&wire, ToolChoice::Auto).unwrap(), expected, "{format}");
    }
}

#[test]
fn a_choice_is_sent_with_the_name_that_the_model_knows() {
    let name = "garden_water";
    let rows = [
        (
            OpenAiChat,
            "/tool_choice",
            json!(["none", "required", {"type": "function", "function": {"name": name}}]),
        ),
        (
            LlamaCpp,
            "/tool_choice",
            json!(["none", "required", "required"]),
        ),
        (
            OpenAiResponses,
            "/tool_choice",
            json!(["none", "required", {"type": "function", "name": name}]),
        ),
        (
            Anthropic,
            "/tool_choice",
            json!([{"type": "none"}, {"type": "any"}, {"type": "tool", "name": name}]),
        ),
        (
            Gemini,
            "/toolConfig/functionCallingConfig",
            json!([{"mode": "NONE"}, {"mode": "ANY"}, {"mode": "ANY", "allowedFunctionNames": [name]}]),
        ),
        (
            Bedrock,
            "/toolConfig/toolChoice",
            json!([null, {"any": {}}, {"tool": {"name": name}}]),
        ),
    ];
    for (format, place, expected) in rows {
        let sent = [ToolChoice::None, ToolChoice::Required, water()].map(|choice| {
            let body = ask(&garden(format), choice).unwrap();
            body.pointer(place).cloned()
        });
        assert_eq!(json!(sent), expected, "{format}");
    }
}

#[test]
fn llama_cpp_gets_only_the_tool_that_it_must_call() {
    let wire = garden(LlamaCpp);
    let body = ask(&wire, water()).unwrap();
    assert_eq!(body["tools"], json!([wire.tools()[0]]));
}

#[test]
fn an_api_that_cannot_forbid_calls_gets_no_tools() {
    for (format, key) in [(Ollama, "tools"), (Bedrock, "toolConfig")] {
        let body = ask(&garden(format), ToolChoice::None).unwrap();
        assert_eq!(body.get(key), None, "{format}");
    }
}

#[test]
fn a_choice_that_cannot_be_honoured_is_an_error() {
    let bedrock = garden(Bedrock);
    let called = response(Bedrock, &[("dig", "{}")]);
    let registry = echoes(&[declare("dig", json!({}))]);
    let outcomes = run(&registry, bedrock.calls(&called).unwrap());
    let history = bedrock.reply(&called, &outcomes).unwrap();
    let mut results = vec![
        bedrock.request(None, &history, ToolChoice::None),
        ask(&garden(Ollama), ToolChoice::Required),
        ask(&garden(Ollama), water()),
        ask(&garden(Mcp), ToolChoice::Auto),
    ];
    for format in models() {
        results.push(ask(&garden(format), ToolChoice::Tool("prune".into())));
        results.push(ask(&Wire::new(format, &[]).unwrap(), ToolChoice::Required));
    }
    for result in results {
        let refused = matches!(result, Err(WireError::Request { .. }));
        assert!(refused, "{result:?}");
    }
}

#[test]
fn a_blank_system_text_and_an_empty_tool_list_are_left_out() {
    for format in models() {
        let wire = Wire::new(format, &[]).unwrap();
        let messages = [wire.user("Hi.")];
        for choice in [ToolChoice::Auto, ToolChoice::None] {
            let body = wire.request(Some(" \n"), &messages, choice).unwrap();
            let fields = body.as_object().unwrap().iter();
            let sent: Vec<_> = fields.filter(|(key, _)| *key != "stream").collect();
            assert_eq!(sent.len(), 1, "{body}");
            assert_eq!(*sent[0].1, json!(messages));
        }
    }
}

#[test]
fn the_cache_mark_follows_the_last_tool_that_is_loaded() {
    let tools = ["a", "b", "c"].map(|name| declare(name, json!({})));
    for (deferred, expected) in [("", "c"), ("c", "b"), ("abc", "tool_search_tool_bm25")] {
        let builder = Wire::builder(Anthropic, &tools).defer(|tool| deferred.contains(tool.name()));
        let wire = builder.cache(true).build().unwrap();
        let sent = wire.tools().as_array().unwrap().iter();
        let marks: Vec<_> = sent
            .filter_map(|tool| Some((&tool["name"], tool.get("cache_control")?)))
            .collect();
        assert_eq!(json!(marks), json!([[expected, {"type": "ephemeral"}]]));
    }
    let wire = Wire::builder(Bedrock, &tools).cache(true).build().unwrap();
    assert_eq!(wire.tools()[3], json!({"cachePoint": {"type": "default"}}));
}

#[test]
fn caching_changes_no_other_format_and_no_empty_list() {
    let tools = [declare("a", json!({}))];
    for &format in Format::ALL {
        let sent = |tools, on| Wire::builder(format, tools).cache(on).build().unwrap();
        assert_eq!(*sent(&[], true).tools(), json!([]));
        assert_eq!(
            sent(&tools, true).tools() != sent(&tools, false).tools(),
            matches!(format, Anthropic | AnthropicStrict | Bedrock)
        );
    }
}
