//! MCP's `tools/list` and `tools/call`, in a form that the revisions 2025-11-25 and 2026-07-28 both take.

use serde_json::{Value, json};
use tool_runtime::{Content, ErrorKind};

use super::read::malformed;
use super::{Answer, Api, Gather, Sent, SentCall, Turn};
use crate::lower::{Lowering, take};
use crate::names::Alphabet;
use crate::{LossKind, WireError};

const INVALID_PARAMS: i32 = -32602;

pub(crate) struct Mcp;

impl Api for Mcp {
    fn alphabet(&self) -> Option<Alphabet> {
        None
    }

    fn declare(&self, tool: Sent<'_>, lowered: &mut Lowering) -> Value {
        let mut declared = json!(tool.declaration);
        declared["inputSchema"] = lowered.schema.take();
        if tool
            .declaration
            .output_schema()
            .is_some_and(|schema| schema["type"] != "object")
            && let Value::Object(declared) = &mut declared
        {
            take(declared, "outputSchema");
            lowered.lose(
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
            calls: requests.iter().map(call).collect::<Result<_, _>>()?,
            ..Turn::default()
        })
    }

    fn answer(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let response = |Answer {
                            call,
                            outcome,
                            text,
                        }: &Answer<'_>| {
            if let Some(error) = outcome
                .error()
                .filter(|error| error.kind() == ErrorKind::UnknownTool)
            {
                return json!({"jsonrpc": "2.0", "id": call.id, "error": {"code": INVALID_PARAMS, "message": text, "data": error}});
            }
            let content: Value = outcome.content().iter().filter_map(block).collect();
            let mut result = json!({"resultType": "complete", "content": content, "isError": outcome.is_error()});
            if let Some(value) = outcome.json().filter(|value| value.is_object()) {
                result["structuredContent"] = value.clone();
            }
            json!({"jsonrpc": "2.0", "id": call.id, "result": result})
        };
        answers.iter().map(response).collect()
    }

    fn gather(&self) -> Box<dyn Gather> {
        Box::<Requests>::default()
    }
}

fn call(request: &Value) -> Result<SentCall<'_>, WireError> {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] != "tools/call" {
        return Err(malformed("method", "tools/call", &request["method"]));
    }
    if !id.is_string() && !id.is_number() {
        return Err(malformed("id", "a string or a number", id));
    }
    SentCall::new(id, &params["name"], &params["arguments"])
}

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
                fields["name"] = resource.uri().into();
                fields
            }
        }
        _ => return None,
    })
}

/// Requests come whole, so a stream of them is a list.
#[derive(Debug, Default)]
struct Requests(Vec<Value>);

impl Gather for Requests {
    fn push(&mut self, request: &Value) -> Result<String, WireError> {
        call(request)?;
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
