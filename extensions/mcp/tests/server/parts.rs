//! Values beside text, media and `_meta`, from the server and from the `mcp` wire format alike.

use serde_json::{Value, json};
use tool_mcp::Server;
use tool_providers::{Format, Wire};
use tool_runtime::{Declaration, Output, Registry, Resource, Tool, tool, tools};

use crate::client::{BOTH, Client, text};

fn giving(schema: Value, output: Output) -> Registry {
    let declaration = Declaration::new("give", "Give.", json!({"type": "object"}));
    let tool = Tool::dynamic_output(declaration.with_output_schema(schema), move |(), _, _| {
        std::future::ready(Ok(output.clone()))
    });
    Registry::builder()
        .tools(tool)
        .max_output(200)
        .build()
        .unwrap()
}

async fn served(registry: &Registry, revision: &'static str) -> Value {
    let client = Client::of(Server::new(registry.clone(), ()), revision).await;
    client.call("give", json!({})).await["result"].take()
}

/// The result, which must be the same in both revisions and in the wire format.
async fn agreed(registry: &Registry) -> Value {
    let wire = Wire::new(Format::Mcp, registry.declarations()).unwrap();
    let request = json!({"id": 1, "method": "tools/call", "params": {"name": "give"}});
    let outcomes = registry.call_all(&(), wire.calls(&request).unwrap()).await;
    let result = wire.reply(&request, &outcomes).unwrap()[0]["result"].take();
    for revision in BOTH {
        let mut served = served(registry, revision).await;
        // rmcp signs a result with keys of the protocol's own.
        if let Some(Value::Object(meta)) = served.get_mut("_meta") {
            meta.retain(|key, _| !key.starts_with("io.modelcontextprotocol/"));
        }
        for key in ["content", "structuredContent", "isError", "_meta"] {
            assert_eq!(served[key], result[key], "{key} in {revision}");
        }
    }
    result
}

fn everything() -> Registry {
    let output = Output::text("Up 4%.")
        .with_json(json!({"total": 52}))
        .with_audio("wav", "audio/wav")
        .with_resource(
            Resource::new("a:report")
                .with_bytes("pdf")
                .with_meta("pages", 2),
        )
        .with_resource(
            Resource::new("a:may")
                .with_name("May")
                .with_meta("rows", 31),
        )
        .with_meta("trace", 7);
    giving(json!({"type": "object"}), output)
}

#[tokio::test]
async fn every_kind_of_part_arrives_beside_the_value() {
    let result = agreed(&everything()).await;
    let content = json!([
        {"type": "text", "text": "Up 4%."},
        {"type": "audio", "data": "d2F2", "mimeType": "audio/wav"},
        {"type": "resource", "resource": {"uri": "a:report", "blob": "cGRm", "_meta": {"pages": 2}}},
        {"type": "resource_link", "uri": "a:may", "name": "May", "_meta": {"rows": 31}},
    ]);
    assert_eq!(result["content"], content);
    assert_eq!(result["structuredContent"], json!({"total": 52}));
    assert_eq!(result["_meta"], json!({"trace": 7}));
}

#[tokio::test]
async fn a_revision_with_no_place_for_a_part_names_it() {
    let first = served(&everything(), "2024-11-05").await;
    assert_eq!(first["content"][1]["text"], "[audio: audio/wav]");
    let second = served(&everything(), "2025-03-26").await;
    assert_eq!(second["content"][1]["type"], "audio");
    assert_eq!(second["content"][3]["text"], "[resource: a:may, \"May\"]");
}

#[tokio::test]
async fn a_cut_page_keeps_its_cursor_and_is_marked() {
    let page = Output::json(json!({"rows": vec![1; 500], "next_cursor": "c2"}));
    let result = agreed(&giving(json!({"type": "object"}), page)).await;
    assert_eq!(result["structuredContent"]["next_cursor"], "c2");
    assert_eq!(result["_meta"], json!({"tool-runtime/cut": true}));
}

#[tokio::test]
async fn a_value_that_can_only_be_cut_as_text_is_marked_as_an_error_that_succeeded() {
    let schema = json!({"type": "object", "properties": {"rows": {"minItems": 500}}});
    let result = agreed(&giving(schema, Output::json(json!({"rows": vec![1; 500]})))).await;
    assert_eq!(
        (&result["isError"], result.get("structuredContent")),
        (&json!(true), None)
    );
    let last = result["content"][1]["text"].as_str().unwrap();
    assert!(last.starts_with("The call itself succeeded."));
    assert_eq!(result["_meta"]["tool-runtime/cut"], true);
}

#[tokio::test]
async fn a_float_goes_in_and_comes_out_unchanged() {
    /// Repeat a number.
    #[tool(read_only, allow(missing_docs))]
    fn repeat(number: f64) -> f64 {
        number
    }
    for revision in BOTH {
        let server = Server::new(Registry::new(tools![repeat]).unwrap(), ());
        let client = Client::of(server, revision).await;
        let response = client
            .call("repeat", json!({"number": 449.49106478873813}))
            .await;
        assert_eq!(text(&response), "449.49106478873813");
        assert!(
            response["result"]["structuredContent"]
                .to_string()
                .contains("449.49106478873813")
        );
    }
}
