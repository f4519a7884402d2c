//! Tools that have an rmcp `CallToolResult` to return.

use std::sync::atomic::{AtomicU32, Ordering};

use rmcp::model::{CallToolResult, ContentBlock, ErrorData};
use serde_json::{Value, json};
use tool_mcp::{Server, into_output};
use tool_runtime::{Output, Registry, Structured, ToolError, tool, tools};

use crate::client::{Client, NEW};

/// Give a result.
#[tool(read_only, max_output = 200)]
fn give(#[context] result: &CallToolResult) -> Result<Output, ToolError> {
    into_output(result.clone())
}

/// What a client gets from a tool that converts `result`.
async fn served(result: Value) -> Value {
    let result: CallToolResult = serde_json::from_value(result).unwrap();
    let server = Server::new(Registry::new(tools![give]).unwrap(), result);
    let client = Client::of(server, NEW).await;
    client.call("give", json!({})).await["result"].take()
}

fn text(text: impl ToString) -> Value {
    json!({"type": "text", "text": text.to_string()})
}

#[tokio::test]
async fn every_kind_of_part_reaches_the_client() {
    let content = json!([
        text("The plan."),
        {"type": "image", "data": "cG5n", "mimeType": "image/png"},
        {"type": "audio", "data": "d2F2", "mimeType": "audio/wav"},
        {"type": "resource", "resource": {"uri": "a://key", "mimeType": "text/csv", "text": "a,b", "_meta": {"k": 1}}},
        {"type": "resource", "resource": {"uri": "a://scan", "blob": "cGRm"}},
        {"type": "resource_link", "uri": "a://cellar", "name": "Cellar", "mimeType": "text/html"},
    ]);
    let meta = json!({"trace": 7, "tool-runtime/cut": true});
    let result = json!({"content": content, "structuredContent": {"floors": 2}, "_meta": meta});
    let result = served(result).await;
    assert_eq!(result["content"], content);
    assert_eq!(result["structuredContent"], json!({"floors": 2}));
    assert_eq!(result["_meta"]["trace"], 7);
    assert_eq!(result["_meta"].get("tool-runtime/cut"), None);
}

#[tokio::test]
async fn a_value_that_is_repeated_as_text_is_cut_as_json() {
    let value = json!({"rows": (1000..1100).collect::<Vec<_>>()});
    let result = json!({"content": [text(format!("{value:#}"))], "structuredContent": value});
    let result = served(result).await;
    let shown = result["content"][0]["text"].as_str().unwrap();
    let shown: Value = serde_json::from_str(shown.lines().next().unwrap()).unwrap();
    assert_eq!(shown, result["structuredContent"]);
    assert!((1..100).contains(&shown["rows"].as_array().unwrap().len()));
}

#[test]
fn a_failure_keeps_what_it_said() {
    let image = json!({"type": "image", "data": "cG5n", "mimeType": "image/png"});
    let cases = [
        (json!([text("a"), text("b")]), json!({"c": 1}), "a\nb"),
        (json!([text(" ")]), json!({"c": 1}), r#"{"c":1}"#),
        (
            json!([image]),
            json!({"c": 1}),
            "[image: image/png]\n{\"c\":1}",
        ),
    ];
    for (content, value, message) in cases {
        let result = json!({"isError": true, "content": content, "structuredContent": value});
        let error = into_output(serde_json::from_value(result).unwrap()).unwrap_err();
        assert_eq!(error.message(), message);
    }
    let silent = into_output(CallToolResult::error(Vec::new())).unwrap_err();
    assert_eq!(silent.message(), "The tool failed unexpectedly.");
}

/// Print a label.
#[tool(writes, once = "10m")]
fn print_label(#[context] tries: &AtomicU32) -> Result<Output, ToolError> {
    tries.fetch_add(1, Ordering::SeqCst);
    into_output(CallToolResult::error(vec![ContentBlock::text("No paper.")]))
}

#[tokio::test]
async fn a_failed_write_is_never_replayed_as_done() {
    let registry = Registry::builder().tools(tools![print_label]).single_user();
    let (registry, tries) = (registry.build().unwrap(), AtomicU32::new(0));
    assert!(registry.warnings().is_empty());
    for _ in 0..2 {
        let outcome = registry.call(&tries, "print_label", "{}").await;
        assert!(outcome.is_error(), "{}", outcome.text());
        assert!(!outcome.text().contains("Already done"));
    }
}

#[test]
fn returning_it_directly_gets_a_warning_that_names_the_conversion() {
    type Alias = CallToolResult;

    /// Do it.
    #[tool]
    fn bare() -> CallToolResult {
        CallToolResult::default()
    }

    /// Do it.
    #[tool]
    async fn fallible() -> Result<Alias, ErrorData> {
        Ok(CallToolResult::default())
    }

    /// Do it.
    #[tool]
    fn optional() -> Option<CallToolResult> {
        None
    }

    /// Do it.
    #[tool]
    fn structured() -> Structured<CallToolResult> {
        Structured::new(CallToolResult::default())
    }

    mod own {
        #[derive(serde::Serialize)]
        pub(super) struct CallToolResult;
    }

    /// Do it.
    #[tool]
    fn namesake() -> own::CallToolResult {
        own::CallToolResult
    }

    let tools = tools![bare, fallible, optional, structured, namesake];
    let registry: Registry = Registry::new(tools).unwrap();
    let warned = ["bare", "fallible", "optional", "structured"];
    assert_eq!(registry.warnings().len(), warned.len());
    for (warning, name) in registry.warnings().iter().zip(warned) {
        let warning = warning.to_string();
        assert!(warning.contains(name), "{warning}");
        assert!(warning.contains("tool_mcp::into_output"), "{warning}");
    }
}
