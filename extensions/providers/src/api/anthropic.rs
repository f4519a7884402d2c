//! Anthropic's Messages API.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value, json};

use super::ending::Ending;
use super::layout::{ArgumentForm, CallLayout, CallList, IdRule};
use super::read::{append_delta, array, index, merge_fields, object, string, text, unopened_block};
use super::{Api, IMAGES_AND_PDF, PDF, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::arguments::{self, StreamedArguments};
use crate::error::WireError;
use crate::event::EventSink;
use crate::loss::LossKind;
use crate::lower::Lowering;

pub(crate) struct Anthropic;

impl Api for Anthropic {
    fn max_tools(&self) -> usize {
        10_000
    }

    fn search_tool(&self) -> Option<Value> {
        Some(json!({"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}))
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        let mut declared = json!({"name": tool.name, "description": tool.description, "input_schema": lowered.schema});
        if tool.strict {
            declared["strict"] = true.into();
        }
        let mut examples = tool.declaration.examples().to_vec();
        examples.retain(|example| arguments::matches(&lowered.schema, example));
        if examples.len() < tool.declaration.examples().len() {
            lowered.add_loss(
                "",
                LossKind::Omitted,
                "an example that does not fit the lowered schema is left out",
            );
        }
        if !examples.is_empty() {
            declared["input_examples"] = examples.into();
        }
        declared
    }

    fn layout(&self) -> Option<&'static CallLayout> {
        Some(&CallLayout {
            list: CallList::Blocks("content"),
            body: "",
            id: ("", "id"),
            ids: IdRule::Restricted {
                punctuation: "_-",
                max_length: usize::MAX,
            },
            arguments_key: "input",
            arguments: ArgumentForm::Object,
        })
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let mut turn = Turn::default();
        let blocks = array(&response["content"], "content")?;
        // A model that declined has its unanswered calls withdrawn when another takes over.
        let fallback = blocks.iter().rposition(|block| block["type"] == "fallback");
        let answered: HashSet<_> = (blocks.iter())
            .filter_map(|block| block["tool_use_id"].as_str())
            .collect();
        for (position, block) in blocks.iter().enumerate() {
            match string(&block["type"], "a block's type")? {
                "text" => turn.text.push_str(text(&block["text"])),
                "server_tool_use" | "mcp_tool_use"
                    if Some(position) < fallback && !answered.contains(text(&block["id"])) =>
                {
                    turn.dropped.push(position);
                }
                "tool_use" if Some(position) < fallback => turn.dropped.push(position),
                "tool_use" => {
                    turn.calls
                        .push(RawCall::new(position, &block["id"], block, "input")?)
                }
                _ => {}
            }
        }
        turn.messages
            .push(json!({"role": "assistant", "content": blocks}));
        turn.ending = Ending::of_listed(&response["stop_reason"], !turn.calls.is_empty());
        Ok(turn)
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let result = |reply: &ToolReply<'_>| {
            let media = reply.media(IMAGES_AND_PDF, |media| {
                let kind = if media.mime_type == PDF { "document" } else { "image" };
                json!({"type": kind, "source": {"type": "base64", "media_type": media.mime_type, "data": media.base64}})
            });
            let content = reply.text_or_parts("text", media);
            let mut result =
                json!({"type": "tool_result", "tool_use_id": reply.call.id, "content": content});
            if reply.outcome.is_error() {
                result["is_error"] = true.into();
            }
            result
        };
        vec![json!({"role": "user", "content": replies.iter().map(result).collect::<Value>()})]
    }
}

#[derive(Debug, Default)]
pub(super) struct Events {
    message: Map<String, Value>,
    /// Each block, with the text of its input so far.
    blocks: BTreeMap<u64, (Map<String, Value>, StreamedArguments)>,
}

impl StreamAccumulator for Events {
    fn push(&mut self, event: &Value, events: &mut EventSink) -> Result<(), WireError> {
        match string(&event["type"], "an event's type")? {
            "message_start" => self.message = object(&event["message"], "message")?.clone(),
            "content_block_start" => {
                let block = object(&event["content_block"], "content_block")?.clone();
                self.blocks.insert(
                    index(&event["index"], "index")?,
                    (block, StreamedArguments::default()),
                );
                let block = &event["content_block"];
                events.reasoning(text(&block["thinking"]));
                events.text(text(&block["text"]));
                if block["type"] == "tool_use" && text(&block["toolset_name"]).is_empty() {
                    events.call(text(&block["name"]), text(&block["id"]));
                }
            }
            "content_block_delta" => {
                let (block, input) = self
                    .blocks
                    .get_mut(&index(&event["index"], "index")?)
                    .ok_or_else(unopened_block)?;
                let delta = &event["delta"];
                for (key, piece) in object(delta, "delta")? {
                    match key.as_str() {
                        "type" => {}
                        "partial_json" => input.push(string(piece, key)?),
                        "citation" => append_delta(block, "citations", &json!([piece])),
                        _ => append_delta(block, key, piece),
                    }
                }
                events.reasoning(text(&delta["thinking"]));
                events.text(text(&delta["text"]));
            }
            "content_block_stop" if event["incomplete"] == true => {
                self.blocks.remove(&index(&event["index"], "index")?);
            }
            "message_delta" => {
                merge_fields(&mut self.message, &event["delta"], &[]);
                if let Value::Object(usage) = self.message.entry("usage").or_insert(json!({})) {
                    merge_fields(usage, &event["usage"], &[]);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.message.get("stop_reason")?.as_str()?;
        let blocks = self.blocks.into_values().map(|(mut block, input)| {
            if !input.is_blank() {
                block.insert("input".into(), arguments::parse_streamed(input.finish()));
            }
            block
        });
        self.message.insert("content".into(), blocks.collect());
        Some(self.message.into())
    }
}
