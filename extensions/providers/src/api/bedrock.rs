//! Amazon Bedrock's Converse.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::ending::Ending;
use super::layout::{ArgumentForm, CallLayout, CallList, IdRule};
use super::read::{
    append_delta, array, index, list, merge_fields, object, string, text, unopened_block,
};
use super::{Api, IMAGES_AND_PDF, PDF, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::arguments::{self, StreamedArguments};
use crate::error::WireError;
use crate::event::EventSink;
use crate::lower::Lowering;

pub(crate) struct Bedrock;

impl Api for Bedrock {
    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        json!({"toolSpec": {"name": tool.name, "description": tool.description, "inputSchema": {"json": lowered.schema}}})
    }

    fn layout(&self) -> Option<&'static CallLayout> {
        Some(&CallLayout {
            list: CallList::Blocks("content"),
            body: "/toolUse",
            id: ("/toolUse", "toolUseId"),
            ids: IdRule::Restricted {
                punctuation: "_.:-",
                max_length: 64,
            },
            arguments_key: "input",
            arguments: ArgumentForm::Object,
        })
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let mut turn = Turn::default();
        let content = &response["output"]["message"]["content"];
        let blocks = array(content, "output.message.content")?;
        for (position, block) in blocks.iter().enumerate() {
            turn.text.push_str(text(&block["text"]));
            let cited = list(&block["citationsContent"]["content"]).iter();
            turn.text.extend(cited.map(|part| text(&part["text"])));
            let call = &block["toolUse"];
            if !call.is_null() && call["type"] != "server_tool_use" {
                turn.calls
                    .push(RawCall::new(position, &call["toolUseId"], call, "input")?);
            }
        }
        turn.messages
            .push(json!({"role": "assistant", "content": blocks}));
        turn.ending = Ending::of_listed(&response["stopReason"], !turn.calls.is_empty());
        Ok(turn)
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let result = |reply: &ToolReply<'_>| {
            // A `json` block must be an object with no `__type` key. Text has no such rules.
            let mut blocks = vec![json!({"text": reply.text})];
            let mut documents = 0;
            blocks.extend(reply.media(IMAGES_AND_PDF, |media| {
                let source = json!({"bytes": media.base64});
                if media.mime_type != PDF {
                    let format = media.mime_type.trim_start_matches("image/");
                    return json!({"image": {"format": format, "source": source}});
                }
                documents += 1;
                json!({"document": {"format": "pdf", "name": document_name(reply, documents), "source": source}})
            }));
            let mut result = json!({"toolUseId": reply.call.id, "content": blocks});
            if reply.outcome.is_error() {
                result["status"] = "error".into();
            }
            json!({"toolResult": result})
        };
        vec![json!({"role": "user", "content": replies.iter().map(result).collect::<Value>()})]
    }
}

/// A document's name must be unique in the conversation, and may hold little but letters and digits.
fn document_name(reply: &ToolReply<'_>, number: usize) -> String {
    let id = text(&reply.call.id).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("Result {id} ({number})")
}

#[derive(Debug, Default)]
pub(super) struct Events {
    response: Map<String, Value>,
    blocks: BTreeMap<u64, Block>,
}

#[derive(Debug, Default)]
struct Block {
    text: String,
    call: Option<Map<String, Value>>,
    input: StreamedArguments,
    citations: Vec<Value>,
    reasoning: Map<String, Value>,
}

impl Events {
    fn block(&mut self, event: &Value) -> Result<&mut Block, WireError> {
        Ok(self
            .blocks
            .entry(index(&event["contentBlockIndex"], "contentBlockIndex")?)
            .or_default())
    }
}

impl StreamAccumulator for Events {
    fn push(&mut self, chunk: &Value, events: &mut EventSink) -> Result<(), WireError> {
        if let Some(event) = chunk.get("contentBlockStart")
            && let Some(call) = event["start"].get("toolUse")
        {
            self.block(event)?.call = Some(object(call, "toolUse")?.clone());
            if call["type"] != "server_tool_use" {
                events.call(text(&call["name"]), text(&call["toolUseId"]));
            }
        }
        merge_fields(&mut self.response, &chunk["messageStop"], &[]);
        merge_fields(&mut self.response, &chunk["metadata"], &[]);
        let Some(event) = chunk.get("contentBlockDelta") else {
            return Ok(());
        };
        let (block, delta) = (self.block(event)?, &event["delta"]);
        if let Some(call) = delta.get("toolUse") {
            if block.call.is_none() {
                return Err(unopened_block());
            }
            block.input.push(string(&call["input"], "toolUse.input")?);
        }
        for (key, piece) in delta["reasoningContent"].as_object().into_iter().flatten() {
            append_delta(&mut block.reasoning, key, piece);
        }
        block.citations.extend(delta.get("citation").cloned());
        block.text.push_str(text(&delta["text"]));
        events.reasoning(text(&delta["reasoningContent"]["text"]));
        events.text(text(&delta["text"]));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.response.get("stopReason")?.as_str()?;
        let content = Value::from_iter(self.blocks.into_values().filter_map(Block::finish));
        let output = json!({"message": {"role": "assistant", "content": content}});
        self.response.insert("output".into(), output);
        Some(self.response.into())
    }
}

impl Block {
    fn finish(mut self) -> Option<Value> {
        if let Some(mut call) = self.call {
            let input = if self.input.is_blank() {
                json!({})
            } else {
                arguments::parse_streamed(self.input.finish())
            };
            call.insert("input".into(), input);
            Some(json!({"toolUse": call}))
        } else if self.reasoning.contains_key("redactedContent") {
            Some(json!({"reasoningContent": self.reasoning}))
        } else if !self.reasoning.is_empty() {
            self.reasoning.entry("text").or_insert("".into());
            Some(json!({"reasoningContent": {"reasoningText": self.reasoning}}))
        } else if !self.citations.is_empty() {
            let content = json!([{"text": self.text}]);
            Some(json!({"citationsContent": {"content": content, "citations": self.citations}}))
        } else {
            // Bedrock refuses an empty text block when it is sent back.
            (!self.text.is_empty()).then(|| json!({"text": self.text}))
        }
    }
}
