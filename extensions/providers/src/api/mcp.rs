//! MCP's `tools/list` and `tools/call`, in a form that the revisions 2025-11-25 and 2026-07-28 both take.

use serde_json::{Value, json};
use tool_runtime::{Content, ErrorKind};
use tool_schema::names::link_name;

use super::read::malformed;
use super::{Api, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::error::WireError;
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
        declared
    }

    fn read<'r>(&self, request: &'r Value) -> Result<Turn<'r>, WireError> {
        let requests = request
            .as_array()
            .map_or(std::slice::from_ref(request), Vec::as_slice);
        Ok(Turn {
            calls: requests.iter().map(read_call).collect::<Result<_, _>>()?,
            ..Turn::default()
        })
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let response = |reply: &ToolReply<'_>| {
            let (id, outcome) = (reply.call.id, reply.outcome);
            if let Some(error) = outcome
                .error()
                .filter(|error| error.kind() == ErrorKind::UnknownTool)
            {
                return json!({"jsonrpc": "2.0", "id": id, "error": {"code": INVALID_PARAMS, "message": reply.text, "data": error}});
            }
            let content: Value = outcome.content().iter().filter_map(block).collect();
            let mut result = json!({"resultType": "complete", "content": content, "isError": outcome.is_error()});
            if let Some(value) = outcome.json().filter(|value| value.is_object()) {
                result["structuredContent"] = value.clone();
            }
            json!({"jsonrpc": "2.0", "id": id, "result": result})
        };
        replies.iter().map(response).collect()
    }
}

fn read_call(request: &Value) -> Result<RawCall<'_>, WireError> {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] != "tools/call" {
        return Err(malformed("method", "tools/call", &request["method"]));
    }
    if !id.is_string() && !id.is_number() {
        return Err(malformed("id", "a string or a number", id));
    }
    RawCall::new(id, params, "arguments")
}

/// `tool-mcp` builds the same blocks from rmcp's types, and one of its tests compares the two.
fn block(content: &Content) -> Option<Value> {
    Some(match content {
        Content::Text(text) => json!({"type": "text", "text": text}),
        Content::Image(image) => {
            json!({"type": "image", "data": image.base64(), "mimeType": image.mime_type()})
        }
        Content::Resource(resource) => {
            let mut fields = json!({"uri": resource.uri()});
            if let Some(mime_type) = resource.mime_type() {
                fields["mimeType"] = mime_type.into();
            }
            if let Some(text) = resource.text() {
                fields["text"] = text.into();
                json!({"type": "resource", "resource": fields})
            } else {
                fields["type"] = "resource_link".into();
                fields["name"] = link_name(resource.uri()).into();
                fields
            }
        }
        _ => return None,
    })
}

/// Requests come whole, so a stream of them is a list.
#[derive(Debug, Default)]
pub(super) struct Requests(Vec<Value>);

impl StreamAccumulator for Requests {
    fn push(&mut self, request: &Value) -> Result<String, WireError> {
        read_call(request)?;
        self.0.push(request.clone());
        Ok(String::new())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        if self.0.len() > 1 {
            Some(self.0.into())
        } else {
            self.0.pop()
        }
    }
}
