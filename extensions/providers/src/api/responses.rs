//! OpenAI's Responses API.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::ending::Ending;
use super::layout::{ArgumentForm, CallLayout, CallList, IdRule};
use super::read::{array, check_error_body, index, object, optional_array, string, text};
use super::{Api, IMAGES_AND_PDF, PDF, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::arguments::{self, StreamedArguments};
use crate::error::WireError;
use crate::event::EventSink;
use crate::lower::Lowering;

pub(crate) struct Responses;

impl Api for Responses {
    fn search_tool(&self) -> Option<Value> {
        Some(json!({"type": "tool_search"}))
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        // Without `strict`, the API would try strict mode on a schema that was not made for it.
        json!({
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": lowered.schema,
            "strict": tool.strict,
        })
    }

    fn layout(&self) -> Option<&'static CallLayout> {
        Some(&CallLayout {
            list: CallList::Items,
            body: "",
            id: ("", "call_id"),
            ids: IdRule::Required,
            arguments_key: "arguments",
            arguments: ArgumentForm::Text,
        })
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let output = array(&response["output"], "output")?;
        let mut turn = Turn {
            messages: output.to_vec(),
            ..Turn::default()
        };
        let (status, why) = (
            &response["status"],
            &response["incomplete_details"]["reason"],
        );
        turn.ending = match (Ending::of_listed(status, true), Ending::of(why)) {
            (failed @ Ending::Failed(_), _) => failed,
            (_, early @ (Ending::Refused(_) | Ending::Failed(_))) => early,
            (ending, _) => why.as_str().map_or(ending, Ending::CutOff),
        };
        for (position, item) in output.iter().enumerate() {
            match string(&item["type"], "an output item's type")? {
                "function_call" => {
                    let call = RawCall::new(position, &item["call_id"], item, "arguments")?;
                    turn.calls.push(call);
                    if let Some(status) = item["status"].as_str()
                        && status != "completed"
                        && matches!(
                            turn.ending,
                            Ending::Finished | Ending::Paused | Ending::Unknown(_)
                        )
                    {
                        turn.ending = Ending::CutOff(status);
                    }
                }
                "message" => {
                    for part in optional_array(&item["content"], "a message's content")? {
                        turn.text
                            .extend([text(&part["text"]), text(&part["refusal"])]);
                        turn.declined |= part["type"] == "refusal";
                    }
                }
                _ => {}
            }
        }
        Ok(turn)
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let item = |reply: &ToolReply<'_>| {
            let media = reply.media(IMAGES_AND_PDF, |media| match media.mime_type {
                PDF => json!({"type": "input_file", "filename": "result.pdf", "file_data": media.data_url()}),
                _ => json!({"type": "input_image", "image_url": media.data_url()}),
            });
            let output = reply.text_or_parts("input_text", media);
            json!({"type": "function_call_output", "call_id": reply.call.id, "output": output})
        };
        replies.iter().map(item).collect()
    }
}

/// Each item is sent whole when it ends, so its deltas count only if a server then leaves the arguments out.
#[derive(Debug, Default)]
pub(super) struct Events {
    items: BTreeMap<u64, Value>,
    arguments: BTreeMap<u64, StreamedArguments>,
    response: Option<Value>,
}

impl StreamAccumulator for Events {
    fn push(&mut self, event: &Value, events: &mut EventSink) -> Result<(), WireError> {
        match string(&event["type"], "an event's type")? {
            "response.output_text.delta" | "response.refusal.delta" => {
                events.text(text(&event["delta"]));
            }
            "response.reasoning_text.delta" | "response.reasoning_summary_text.delta" => {
                events.reasoning(text(&event["delta"]));
            }
            "response.function_call_arguments.delta" => {
                if let Some(position) = event["output_index"].as_u64() {
                    self.arguments
                        .entry(position)
                        .or_default()
                        .push(text(&event["delta"]));
                }
            }
            kind @ ("response.output_item.added" | "response.output_item.done") => {
                let mut item = object(&event["item"], "item")?.clone();
                if kind.ends_with("added") {
                    item.insert("status".into(), "in_progress".into());
                }
                let position = index(&event["output_index"], "output_index")?;
                let earlier = self.items.insert(position, item.into());
                let item = &event["item"];
                if item["type"] == "function_call"
                    && let Some(name) = item["name"].as_str()
                    && (text(&item["namespace"]).is_empty() || item["namespace"] == name)
                    && earlier.is_none_or(|earlier| !earlier["name"].is_string())
                {
                    events.call(name, text(&item["call_id"]));
                }
            }
            kind @ ("response.completed" | "response.incomplete" | "response.failed") => {
                check_error_body(&event["response"])?;
                let mut response = object(&event["response"], "response")?.clone();
                response
                    .entry("status")
                    .or_insert(kind.trim_start_matches("response.").into());
                self.response = Some(response.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        let mut response = self.response?;
        let mut streamed = BTreeMap::new();
        for (position, item) in &self.items {
            let arguments = self.arguments.remove(position).unwrap_or_default();
            // Items that cannot be told apart must not get each other's arguments.
            (streamed.entry(item_key(item)))
                .and_modify(String::clear)
                .or_insert_with(|| arguments.finish());
        }
        // Some servers do not repeat the items in the last event.
        if response["output"].get(0).is_none() {
            response["output"] = self.items.into_values().collect();
        }
        for item in response["output"].as_array_mut().into_iter().flatten() {
            if item["type"] == "function_call"
                && let Some(arguments) = streamed.remove(&item_key(item))
                && arguments::is_empty(&item["arguments"])
                && !arguments.is_empty()
            {
                item["arguments"] = arguments.into();
            }
        }
        Some(response)
    }
}

/// What finds an item again in the last event, where its position may differ.
fn item_key(item: &Value) -> [String; 3] {
    ["id", "call_id", "name"].map(|key| text(&item[key]).to_owned())
}
