//! MCP's `tools/list` and `tools/call`, in a form that the revisions 2025-11-25 and 2026-07-28 both take.

use serde_json::{Value, json};
use tool_runtime::{Content, ErrorKind, Resource};
use tool_schema::meta;
use tool_schema::names::link_name;
use tool_schema::raw::fill_items;
use tool_schema::text::TEXT_ONLY;

use super::read::malformed;
use super::{Api, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::error::WireError;
use crate::event::EventSink;
use crate::loss::LossKind;
use crate::lower::Lowering;
use crate::lower::walk::take;
use crate::names::Charset;

const INVALID_PARAMS: i32 = -32602;

pub(crate) struct Mcp;

impl Api for Mcp {
    fn charset(&self) -> Option<Charset> {
        None
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        let mut declared = json!(tool.declaration);
        declared["inputSchema"] = lowered.schema.take();
        if tool
            .declaration
            .output_schema()
            .is_some_and(|schema| schema["type"] != "object")
            && let Value::Object(declared) = &mut declared
        {
            take(declared, "outputSchema");
            lowered.add_loss(
                "",
                LossKind::Omitted,
                "an output schema that is not an object's is left out",
            );
        }
        if let Some(Value::Object(output)) = declared.get_mut("outputSchema") {
            fill_items(output);
        }
        declared
    }

    fn read<'r>(&self, request: &'r Value) -> Result<Turn<'r>, WireError> {
        let requests = request
            .as_array()
            .map_or(std::slice::from_ref(request), Vec::as_slice);
        Ok(Turn {
            calls: (requests.iter().enumerate())
                .map(|(position, request)| read_call(position, request))
                .collect::<Result<_, _>>()?,
            ..Turn::default()
        })
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let response = |reply: &ToolReply<'_>| {
            let (id, outcome) = (&reply.call.id, reply.outcome);
            if let Some(error) = outcome
                .error()
                .filter(|error| error.kind() == ErrorKind::UnknownTool)
            {
                return json!({"jsonrpc": "2.0", "id": id, "error": {"code": INVALID_PARAMS, "message": reply.text, "data": error}});
            }
            json!({"jsonrpc": "2.0", "id": id, "result": call_result(reply)})
        };
        replies.iter().map(response).collect()
    }
}

fn read_call(position: usize, request: &Value) -> Result<RawCall<'_>, WireError> {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] != "tools/call" {
        return Err(malformed("method", "tools/call", &request["method"]));
    }
    if !id.is_string() && !id.is_number() {
        return Err(malformed("id", "a string or a number", id));
    }
    RawCall::new(position, id, params, "arguments")
}

/// `tool-mcp` builds the same result from rmcp's types, and its tests compare the two.
fn call_result(reply: &ToolReply<'_>) -> Value {
    let outcome = reply.outcome;
    let mut content: Vec<_> = outcome.content().iter().map(block).collect();
    let structured = outcome.json().filter(|value| value.is_object());
    // Clients discard a success that lacks `structuredContent`, but pass on the text of an error.
    let lacks_value = !outcome.is_error() && structured.is_none() && lists_output_schema(reply);
    if lacks_value {
        content.push(json!({"type": "text", "text": TEXT_ONLY}));
    }
    let mut result = json!({"resultType": "complete", "content": content, "isError": outcome.is_error() || lacks_value});
    if let Some(value) = structured {
        result["structuredContent"] = value.clone();
    }
    if let Some(meta) = outcome.meta() {
        result["_meta"] = meta.clone().into();
    }
    if outcome.is_cut() {
        result["_meta"][meta::CUT] = true.into();
    }
    result
}

fn lists_output_schema(reply: &ToolReply<'_>) -> bool {
    let mut tools = reply.tools.as_array().into_iter().flatten();
    tools.any(|tool| tool["name"] == *reply.call.name && tool.get("outputSchema").is_some())
}

fn block(content: &Content) -> Value {
    match content {
        Content::Image(image) => {
            json!({"type": "image", "data": image.base64(), "mimeType": image.mime_type()})
        }
        Content::Audio(audio) => {
            json!({"type": "audio", "data": audio.base64(), "mimeType": audio.mime_type()})
        }
        Content::Resource(resource) => resource_block(resource),
        text => json!({"type": "text", "text": text.to_string()}),
    }
}

fn resource_block(resource: &Resource) -> Value {
    let mut fields = json!({"uri": resource.uri()});
    if let Some(mime_type) = resource.mime_type() {
        fields["mimeType"] = mime_type.into();
    }
    if let Some(meta) = resource.meta() {
        fields["_meta"] = meta.clone().into();
    }
    match (resource.text(), resource.base64()) {
        (Some(text), _) => fields["text"] = text.into(),
        (_, Some(blob)) => fields["blob"] = blob.into(),
        _ => {
            fields["type"] = "resource_link".into();
            fields["name"] = resource.name().unwrap_or(link_name(resource.uri())).into();
            return fields;
        }
    }
    json!({"type": "resource", "resource": fields})
}

/// Requests come whole, so a stream of them is a list.
#[derive(Debug, Default)]
pub(super) struct Requests(Vec<Value>);

impl StreamAccumulator for Requests {
    fn push(&mut self, request: &Value, events: &mut EventSink) -> Result<(), WireError> {
        let call = read_call(self.0.len(), request)?;
        events.call(&call.name, &call.id_text().unwrap_or_default());
        self.0.push(request.clone());
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        if self.0.len() > 1 {
            Some(self.0.into())
        } else {
            self.0.pop()
        }
    }
}
