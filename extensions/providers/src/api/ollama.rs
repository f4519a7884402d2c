//! Ollama's `/api/chat`.

use serde_json::{Map, Value, json};

use super::ending::Ending;
use super::layout::{ArgumentForm, CallLayout, CallList, IdRule};
use super::read::{append_delta, list, merge_fields, object, optional_array, text};
use super::{Api, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::error::WireError;
use crate::event::EventSink;
use crate::lower::Lowering;
use crate::names::Charset;

const IMAGES: &[&str] = &["image/png", "image/jpeg", "image/webp"];

pub(crate) struct Ollama;

impl Api for Ollama {
    fn charset(&self) -> Option<Charset> {
        None
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": lowered.schema}})
    }

    fn layout(&self) -> Option<&'static CallLayout> {
        Some(&CallLayout {
            list: CallList::ToolCalls,
            body: "/function",
            id: ("", "id"),
            ids: IdRule::Optional,
            arguments_key: "arguments",
            arguments: ArgumentForm::Object,
        })
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let message = &response["message"];
        object(message, "message")?;
        let mut turn = Turn {
            messages: vec![message.clone()],
            text: text(&message["content"]).to_owned(),
            ..Turn::default()
        };
        for (position, call) in optional_array(&message["tool_calls"], "tool_calls")?
            .iter()
            .enumerate()
        {
            turn.calls.push(RawCall::new(
                position,
                &call["id"],
                &call["function"],
                "arguments",
            )?);
        }
        turn.ending = match Ending::of(&response["done_reason"]) {
            Ending::Finished | Ending::Paused | Ending::Unknown(_) if response["done"] == false => {
                Ending::CutOff("it is not done")
            }
            ending => ending,
        };
        Ok(turn)
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let (mut results, mut image_messages) = (Vec::new(), Vec::new());
        for reply in replies {
            let mut result =
                json!({"role": "tool", "tool_name": reply.call.name, "content": reply.text});
            if !reply.call.id.is_null() {
                result["tool_call_id"] = json!(reply.call.id);
            }
            results.push(result);
            // Only a user message is known to show a model its images.
            let images = reply.media(IMAGES, |image| image.base64.into());
            if !images.is_empty() {
                image_messages
                    .push(json!({"role": "user", "content": reply.caption(), "images": images}));
            }
        }
        results.extend(image_messages);
        results
    }
}

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: Map<String, Value>,
    message: Map<String, Value>,
}

impl StreamAccumulator for Chunks {
    fn push(&mut self, chunk: &Value, events: &mut EventSink) -> Result<(), WireError> {
        merge_fields(&mut self.response, chunk, &["message"]);
        if chunk["done"] != true || !chunk["message"].is_null() {
            optional_array(&chunk["message"]["tool_calls"], "tool_calls")?;
            for (key, piece) in object(&chunk["message"], "message")? {
                append_delta(&mut self.message, key, piece);
            }
        }
        let message = &chunk["message"];
        events.reasoning(text(&message["thinking"]));
        events.text(text(&message["content"]));
        for call in list(&message["tool_calls"]) {
            events.call(text(&call["function"]["name"]), text(&call["id"]));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.response.get("done").filter(|done| **done == true)?;
        self.message.insert("role".into(), "assistant".into());
        self.response.insert("message".into(), self.message.into());
        Some(self.response.into())
    }
}
