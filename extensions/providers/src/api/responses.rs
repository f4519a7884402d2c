//! OpenAI's Responses API.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::read::{array, index, object, optional_array, string, text};
use super::{
    Answer, Api, COMMON_IMAGES, Gather, Sent, SentCall, Turn, data_url, refuse_error_body,
};
use crate::WireError;
use crate::lower::Lowering;

pub(crate) struct Responses;

impl Api for Responses {
    fn search_tool(&self) -> Option<Value> {
        Some(json!({"type": "tool_search"}))
    }

    fn declare(&self, tool: Sent<'_>, lowered: &mut Lowering) -> Value {
        // Without `strict`, the API would try strict mode on a schema that was not made for it.
        json!({
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": lowered.schema,
            "strict": tool.strict,
        })
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let unfinished = |part: &'r Value| {
            part["status"]
                .as_str()
                .filter(|status| *status != "completed")
        };
        let output = array(&response["output"], "output")?;
        let mut turn = Turn {
            messages: output.to_vec(),
            ..Turn::default()
        };
        turn.cut_off = response["incomplete_details"]["reason"]
            .as_str()
            .or(unfinished(response));
        for item in output {
            match string(&item["type"], "an output item's type")? {
                "function_call" => {
                    turn.calls.push(SentCall::identified(
                        &item["call_id"],
                        &item["name"],
                        &item["arguments"],
                    )?);
                    turn.cut_off = turn.cut_off.or(unfinished(item));
                }
                "message" => {
                    for part in optional_array(&item["content"], "a message's content")? {
                        turn.text
                            .extend([text(&part["text"]), text(&part["refusal"])]);
                    }
                }
                _ => {}
            }
        }
        Ok(turn)
    }

    fn answer(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let item = |answer: &Answer<'_>| {
            let mut parts = vec![json!({"type": "input_text", "text": answer.text})];
            let images = answer.images(COMMON_IMAGES).into_iter();
            parts.extend(
                images.map(|image| json!({"type": "input_image", "image_url": data_url(image)})),
            );
            let output = if parts.len() == 1 {
                json!(answer.text)
            } else {
                json!(parts)
            };
            json!({"type": "function_call_output", "call_id": answer.call.id, "output": output})
        };
        answers.iter().map(item).collect()
    }

    fn gather(&self) -> Box<dyn Gather> {
        Box::<Events>::default()
    }
}

/// Each item is sent whole when it ends, so the pieces before that are only for showing.
#[derive(Debug, Default)]
struct Events {
    items: BTreeMap<u64, Value>,
    response: Option<Value>,
}

impl Gather for Events {
    fn push(&mut self, event: &Value) -> Result<String, WireError> {
        match string(&event["type"], "an event's type")? {
            "response.output_text.delta" | "response.refusal.delta" => {
                return Ok(text(&event["delta"]).to_owned());
            }
            kind @ ("response.output_item.added" | "response.output_item.done") => {
                let mut item = object(&event["item"], "item")?.clone();
                if kind.ends_with("added") {
                    item.insert("status".into(), "in_progress".into());
                }
                self.items
                    .insert(index(&event["output_index"], "output_index")?, item.into());
            }
            kind @ ("response.completed" | "response.incomplete" | "response.failed") => {
                refuse_error_body(&event["response"])?;
                let mut response = object(&event["response"], "response")?.clone();
                response
                    .entry("status")
                    .or_insert(kind.trim_start_matches("response.").into());
                self.response = Some(response.into());
            }
            _ => {}
        }
        Ok(String::new())
    }

    fn finish(self: Box<Self>) -> Option<Value> {
        let mut response = self.response?;
        // Some servers do not repeat the items in the last event.
        if response["output"].get(0).is_none() {
            response["output"] = self.items.into_values().collect();
        }
        Some(response)
    }
}
