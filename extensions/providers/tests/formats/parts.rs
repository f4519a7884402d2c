//! Where each format puts a value, audio, binary resources and `_meta`.

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{Wire, webmcp};
use tool_runtime::{Declaration, Output, Registry, Resource, Tool};

use crate::support::{declare, models, run};
use crate::vendor::response;

fn giving(declaration: Declaration, output: Output) -> Registry {
    let tool = Tool::dynamic_output(declaration, move |(), _, _| {
        std::future::ready(Ok(output.clone()))
    });
    Registry::builder()
        .tools(tool)
        .max_output(400)
        .build()
        .unwrap()
}

/// A registry whose one tool returns every kind of part.
pub(crate) fn registry() -> Registry {
    let file = |uri, mime_type, bytes| {
        Resource::new(uri)
            .with_mime_type(mime_type)
            .with_bytes(bytes)
    };
    let output = Output::text("Up 4%.")
        .with_json(json!({"unread": 1}))
        .with_audio("wav", "audio/wav")
        .with_resource(file("a:report", "application/pdf", "pdf").with_meta("hidden", 1))
        .with_resource(file("a:logo", "image/png", "png"))
        .with_resource(file("a:all", "application/zip", "zip"))
        .with_resource(Resource::new("a:may").with_name("May"))
        .with_meta("hidden", 2);
    giving(declare("give", json!({})), output)
}

pub(crate) fn reply(registry: &Registry, format: Format) -> Vec<Value> {
    let wire = Wire::new(format, registry.declarations()).unwrap();
    let response = response(format, &[("give", "{}")]);
    let outcomes = run(registry, wire.calls(&response).unwrap());
    wire.reply(&response, &outcomes).unwrap()
}

#[test]
fn a_model_reads_the_text_and_the_name_of_every_part_but_no_meta() {
    let text = json!(
        "Up 4%.\n[audio: audio/wav]\n[resource: a:report, application/pdf]\n\
         [resource: a:logo, image/png]\n[resource: a:all, application/zip]\n[resource: a:may, \"May\"]"
    );
    for format in models() {
        let reply = json!(reply(&registry(), format)).to_string();
        assert!(
            reply.contains(&text.to_string()) && reply.contains("cG5n"),
            "{reply}"
        );
        for absent in ["unread", "hidden", "d2F2", "emlw"] {
            assert!(!reply.contains(absent), "{absent} in {reply}");
        }
        let takes_pdf = !matches!(format, OpenAiChat | OpenAiChatStrict | Ollama | LlamaCpp);
        assert_eq!(reply.contains("cGRm"), takes_pdf, "{format}");
    }
}

#[test]
fn a_pdf_is_a_document_where_a_result_can_hold_one() {
    for (format, place, wanted) in [
        (
            Anthropic,
            "/content/0/content/1",
            json!({"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "cGRm"}}),
        ),
        (
            OpenAiResponses,
            "/output/1",
            json!({"type": "input_file", "filename": "result.pdf", "file_data": "data:application/pdf;base64,cGRm"}),
        ),
        (
            Gemini,
            "/parts/0/functionResponse/parts/0",
            json!({"inlineData": {"mimeType": "application/pdf", "data": "cGRm"}}),
        ),
        (
            Bedrock,
            "/content/0/toolResult/content/1",
            json!({"document": {"format": "pdf", "name": "Result c0 (1)", "source": {"bytes": "cGRm"}}}),
        ),
    ] {
        let results = reply(&registry(), format).pop().unwrap();
        assert_eq!(results.pointer(place), Some(&wanted), "{format}");
    }
}

#[test]
fn a_program_is_told_of_a_cut_and_gets_the_meta() {
    let page =
        Output::json(json!({"rows": vec![1; 500], "next_cursor": "c2"})).with_meta("trace", 7);
    let registry = giving(declare("give", json!({})), page);
    let result = &reply(&registry, Mcp)[0]["result"];
    assert_eq!(
        result["_meta"],
        json!({"trace": 7, "tool-runtime/cut": true})
    );
    assert_eq!(result["structuredContent"]["next_cursor"], "c2");

    let reply = webmcp::reply(&pollster::block_on(registry.call(&(), "give", "{}")));
    assert_eq!(
        (&reply["isCut"], &reply["_meta"]),
        (&json!(true), &json!({"trace": 7}))
    );
}

#[test]
fn on_mcp_a_result_must_have_its_value_only_if_its_schema_was_listed() {
    for (kind, is_error) in [("object", true), ("array", false)] {
        let declaration = declare("give", json!({})).with_output_schema(json!({"type": kind}));
        let reply = reply(&giving(declaration, Output::text("Up.")), Mcp);
        assert_eq!(reply[0]["result"]["isError"], is_error);
    }
}
