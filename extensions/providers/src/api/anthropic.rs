//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::read::{array, grow, index, object, string, text, unopened_block, update};
use super::{Answer, Api, COMMON_IMAGES, Gather, Sent, SentCall, Turn};
use crate::lower::Lowering;
use crate::{LossKind, WireError, arguments};

pub(crate) struct Anthropic;

impl Api for Anthropic {
    fn most_tools(&self) -> usize {
        10_000
    }

    fn search_tool(&self) -> Option<Value> {
        Some(json!({"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}))
    }

    fn declare(&self, tool: Sent<'_>, lowered: &mut Lowering) -> Value {
        let mut declared = json!({"name": tool.name, "description": tool.description, "input_schema": lowered.schema});
        if tool.strict {
            declared["strict"] = true.into();
        }
        if tool.examples.len() < tool.declaration.examples().len() {
            lowered.lose(
                "",
                LossKind::Omitted,
                "an example that does not fit the lowered schema is left out",
            );
        }
        if !tool.examples.is_empty() {
            declared["input_examples"] = tool.examples.into();
        }
        declared
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let (mut turn, mut content) = (Turn::default(), Vec::new());
        for block in array(&response["content"], "content")? {
            let mut replayed = block.clone();
            match string(&block["type"], "a block's type")? {
                "text" => turn.text.push_str(text(&block["text"])),
                "tool_use" => turn.calls.push(SentCall::identified(
                    &block["id"],
                    &block["name"],
                    &block["input"],
                )?),
                _ => {}
            }
            if let Some(input) = replayed.get_mut("input") {
                arguments::make_replayable(input);
            }
            content.push(replayed);
        }
        if !content.is_empty() {
            turn.messages
                .push(json!({"role": "assistant", "content": content}));
        }
        // A stop sequence can fall inside a call; with no call it is an ordinary end.
        turn.cut_off = response["stop_reason"]
            .as_str()
            .filter(|reason| match *reason {
                "tool_use" | "end_turn" | "pause_turn" => false,
                "stop_sequence" => !turn.calls.is_empty(),
                _ => true,
            });
        Ok(turn)
    }

    fn answer(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let result = |answer: &Answer<'_>| {
            let mut blocks = vec![json!({"type": "text", "text": answer.text})];
            blocks.extend(answer.images(COMMON_IMAGES).iter().map(|image| {
                json!({"type": "image", "source": {"type": "base64", "media_type": image.mime_type(), "data": image.base64()}})
            }));
            let content = if blocks.len() == 1 {
                json!(answer.text)
            } else {
                json!(blocks)
            };
            let mut result =
                json!({"type": "tool_result", "tool_use_id": answer.call.id, "content": content});
            if answer.outcome.is_error() {
                result["is_error"] = true.into();
            }
            result
        };
        vec![json!({"role": "user", "content": answers.iter().map(result).collect::<Value>()})]
    }

    fn gather(&self) -> Box<dyn Gather> {
        Box::<Events>::default()
    }
}

#[derive(Debug, Default)]
struct Events {
    message: Map<String, Value>,
    /// Each block, with the text of its input so far.
    blocks: BTreeMap<u64, (Map<String, Value>, String)>,
}

impl Gather for Events {
    fn push(&mut self, event: &Value) -> Result<String, WireError> {
        match string(&event["type"], "an event's type")? {
            "message_start" => self.message = object(&event["message"], "message")?.clone(),
            "content_block_start" => {
                let block = object(&event["content_block"], "content_block")?.clone();
                self.blocks
                    .insert(index(&event["index"], "index")?, (block, String::new()));
                return Ok(text(&event["content_block"]["text"]).to_owned());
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
                        "partial_json" => input.push_str(string(piece, key)?),
                        "citation" => grow(block, "citations", &json!([piece])),
                        _ => grow(block, key, piece),
                    }
                }
                return Ok(text(&delta["text"]).to_owned());
            }
            "message_delta" => {
                update(&mut self.message, &event["delta"], &[]);
                if let Value::Object(usage) = self.message.entry("usage").or_insert(json!({})) {
                    update(usage, &event["usage"], &[]);
                }
            }
            _ => {}
        }
        Ok(String::new())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.message.get("stop_reason")?.as_str()?;
        let blocks = self.blocks.into_values().map(|(mut block, input)| {
            if !input.trim().is_empty() {
                block.insert("input".into(), arguments::gathered(input));
            }
            block
        });
        self.message.insert("content".into(), blocks.collect());
        Some(self.message.into())
    }
}
