//! The official conformance suite, against a server with the tools that its scenarios call.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::{Value, json};
use tool_mcp::{Server, ServerHandle};
use tool_runtime::{
    CallInfo, Declaration, Output, Progress, Registry, Resource, Tool, ToolError, tool, tools,
};

use crate::client::{NEW, OLD, start};

/// The starts of the names of scenarios about what is not served.
const NOT_SERVED: [&str; 6] = [
    "prompts-",
    "resources-",
    "sep-2164-",
    "completion-",
    "logging-",
    "tasks-",
];

/// Every other check that fails or warns, as `scenario check`. The docs give the reasons.
const UNMET_IN_OLD: [&str; 5] = [
    "elicitation-sep1034-defaults elicitation-sep1034-general",
    "elicitation-sep1330-enums elicitation-sep1330-general",
    "tools-call-elicitation tools-call-elicitation",
    "tools-call-sampling tools-call-sampling",
    "tools-call-with-logging tools-call-with-logging",
];
const UNMET_IN_NEW: [&str; 14] = [
    "caching sep-2549-prompts-list-caching-hints",
    "caching sep-2549-resources-list-caching-hints",
    "caching sep-2549-resources-templates-list-caching-hints",
    "input-required-result-basic-elicitation sep-2322-elicitation-incomplete",
    "input-required-result-basic-list-roots sep-2322-list-roots-incomplete",
    "input-required-result-basic-sampling sep-2322-sampling-incomplete",
    "input-required-result-capability-check sep-2322-respect-client-capabilities",
    "input-required-result-ignore-extra-params sep-2322-ignore-unexpected-params",
    "input-required-result-multi-round sep-2322-multi-round-r1",
    "input-required-result-multiple-input-requests sep-2322-multiple-inputs-incomplete",
    "input-required-result-non-tool-request sep-2322-non-tool-incomplete",
    "input-required-result-tampered-state sep-2322-reject-tampered-state",
    "server-stateless sep-2575-missing-capability-http-400",
    "server-stateless sep-2575-server-rejects-undeclared-capability",
];

#[derive(Clone, Default)]
struct Fixture(Arc<OnceLock<ServerHandle<Fixture>>>);

/// Give a text.
#[tool(read_only)]
fn test_simple_text() -> String {
    "This is a simple text response for testing.".into()
}

/// Give an image.
#[tool(read_only)]
fn test_image_content() -> Output {
    Output::image(b"png", "image/png")
}

/// Give a sound.
#[tool(read_only)]
fn test_audio_content() -> Output {
    Output::new().with_audio(b"wav", "audio/wav")
}

fn resource() -> Resource {
    Resource::new("test://embedded-resource")
        .with_mime_type("text/plain")
        .with_text("A resource.")
}

/// Give a resource.
#[tool(read_only)]
fn test_embedded_resource() -> Output {
    Output::new().with_resource(resource())
}

/// Give a text, an image and a resource.
#[tool(read_only)]
fn test_multiple_content_types() -> Output {
    Output::text("Three parts:")
        .with_image(b"png", "image/png")
        .with_resource(resource())
}

/// Fail.
#[tool(read_only)]
fn test_error_handling() -> Result<(), ToolError> {
    Err(ToolError::conflict("This tool always fails."))
}

/// Report progress.
#[tool(read_only)]
async fn test_tool_with_progress(#[call] call: &CallInfo) {
    for done in [0, 50, 100] {
        call.report(Progress::new(done).with_total(100));
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// Take a moment.
#[tool(read_only)]
async fn test_reconnection() {
    tokio::time::sleep(Duration::from_millis(100)).await;
}

/// Log a line.
#[tool(read_only)]
fn test_logging_tool() {
    tracing::info!("the tool ran");
}

/// Replace the tools.
#[tool(writes)]
fn test_trigger_tool_change(#[context] fixture: &Fixture) {
    fixture.0.get().unwrap().replace(registry());
}

/// Ask for approval.
#[tool(writes, confirm)]
fn test_streaming_elicitation() {}

/// Ask for approval.
#[tool(writes, confirm)]
fn test_input_required_result_elicitation() {}

/// Ask for approval.
#[tool(writes, confirm)]
fn test_input_required_result_request_state() -> String {
    "state-ok".into()
}

/// Ask for approval.
#[tool(writes, confirm)]
fn test_input_required_result_tampered_state() {}

/// Ask for approval.
#[tool(writes, confirm)]
fn test_input_required_result_capabilities() {}

fn dynamic(name: &str, schema: Value) -> Tool<Fixture> {
    let declaration = Declaration::new(name, "Repeat the arguments.", schema);
    Tool::dynamic(declaration, |_, arguments| async { Ok(arguments) })
}

/// A tool whose schema only the feature `foreign-schemas` enforces, or none without that.
fn foreign_tool() -> Option<Tool<Fixture>> {
    let string = json!({"type": "string"});
    let keywords = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"street": string, "city": string}}},
        "properties": {
            "name": string, "address": {"$ref": "#/$defs/address"}, "phone": string, "email": string,
            "contactMethod": {"type": "string", "enum": ["phone", "email"]},
        },
        "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
        "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
        "then": {"required": ["phone"]},
        "else": {"required": ["email"]},
        "additionalProperties": false,
    });
    let tool = || dynamic("json_schema_2020_12_tool", keywords.clone());
    Registry::new(tool()).is_ok().then(tool)
}

fn registry() -> Registry<Fixture> {
    let headers = json!({"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}});
    (foreign_tool().into_iter())
        .fold(Registry::builder(), |builder, tool| builder.tools(tool))
        .tools(tools![
            test_simple_text,
            test_image_content,
            test_audio_content,
            test_embedded_resource,
            test_multiple_content_types,
            test_error_handling,
            test_tool_with_progress,
            test_reconnection,
            test_logging_tool,
            test_trigger_tool_change,
            test_streaming_elicitation,
            test_input_required_result_elicitation,
            test_input_required_result_request_state,
            test_input_required_result_tampered_state,
            test_input_required_result_capabilities,
        ])
        .tools(dynamic("test_custom_headers", headers))
        .single_user()
        .build()
        .unwrap()
}

/// Each scenario of `revision` that applies, with its checks that fail or warn.
async fn run_suite(revision: &str) -> BTreeMap<String, Vec<String>> {
    let fixture = Fixture::default();
    let server = Server::new(registry(), fixture.clone());
    fixture.0.set(server.handle()).unwrap();
    let (url, results) = (start(server).await, tempfile::tempdir().unwrap());
    let mut suite = Command::new("conformance");
    suite.args(["server", "--url", &url, "--requirements", revision, "-o"]);
    suite.arg(results.path());
    // Its exit status also counts the scenarios that do not apply, so the checks are read instead.
    let output = tokio::task::spawn_blocking(move || suite.output())
        .await
        .unwrap();
    let output = output.expect("source .ci/setup/tools.sh first");
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));

    let mut scenarios = BTreeMap::new();
    for folder in fs::read_dir(results.path()).unwrap().map(Result::unwrap) {
        let name = folder.file_name().into_string().unwrap();
        let name = &name["server-".len()..name.len() - "-2000-01-01T00-00-00-000Z".len()];
        let checks = fs::read(folder.path().join("checks.json")).unwrap();
        let checks: Vec<Value> = serde_json::from_slice(&checks).unwrap();
        let unmet = (checks.iter())
            .filter(|check| check["status"] == "FAILURE" || check["status"] == "WARNING")
            .map(|check| format!("{name} {}", check["id"].as_str().unwrap()));
        if !NOT_SERVED.iter().any(|start| name.starts_with(start)) {
            scenarios.insert(name.to_owned(), unmet.collect());
        }
    }
    scenarios
}

#[tokio::test]
#[ignore = "needs the conformance suite"]
async fn every_check_passes_but_those_that_the_docs_explain() {
    let docs = include_str!("../../../../docs/mcp-conformance.md");
    for start in NOT_SERVED {
        assert!(docs.contains(&format!("`{start}")), "{start}");
    }
    for (revision, count, expected) in [(OLD, 20, &UNMET_IN_OLD[..]), (NEW, 29, &UNMET_IN_NEW)] {
        let mut scenarios = run_suite(revision).await;
        assert_eq!(scenarios.len(), count, "{scenarios:?}");
        for scenario in scenarios.keys() {
            let short = scenario.trim_start_matches("input-required-result");
            assert!(docs.contains(&format!("{short}`")), "{scenario}");
        }
        if foreign_tool().is_none() {
            scenarios.remove("json-schema-2020-12");
        }
        let mut unmet: Vec<_> = scenarios.into_values().flatten().collect();
        unmet.sort();
        assert_eq!(unmet, expected);
    }
}
