//! Ollama's `/api/chat`.

use serde_json::{Map, Value, json};

use super::read::{grow, object, optional_array, text, update};
use super::{Answer, Api, Gather, Sent, SentCall, Turn};
use crate::WireError;
use crate::lower::Lowering;
use crate::names::Alphabet;

const IMAGES: &[&str] = &["image/png", "image/jpeg", "image/webp"];

pub(crate) struct Ollama;

impl Api for Ollama {
    fn alphabet(&self) -> Option<Alphabet> {
        None
    }

    fn declare(&self, tool: Sent<'_>, lowered: &mut Lowering) -> Value {
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": lowered.schema}})
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let message = &response["message"];
        object(message, "message")?;
        let mut turn = Turn {
            messages: vec![message.clone()],
            text: text(&message["content"]).to_owned(),
            ..Turn::default()
        };
        for call in optional_array(&message["tool_calls"], "tool_calls")? {
            let function = &call["function"];
            turn.calls.push(SentCall::new(
                &call["id"],
                &function["name"],
                &function["arguments"],
            )?);
        }
        let unfinished = (response["done"] == false).then_some("it is not done");
        turn.cut_off = response["done_reason"]
            .as_str()
            .filter(|reason| *reason == "length")
            .or(unfinished);
        Ok(turn)
    }

    fn answer(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let (mut results, mut pictures) = (Vec::new(), Vec::new());
        for answer in answers {
            let mut result =
                json!({"role": "tool", "tool_name": answer.call.name, "content": answer.text});
            if !answer.call.id.is_null() {
                result["tool_call_id"] = answer.call.id.clone();
            }
            results.push(result);
            // Only a user message is known to show a model its images.
            let images: Vec<_> = answer
                .images(IMAGES)
                .iter()
                .map(|image| image.base64())
                .collect();
            if !images.is_empty() {
                pictures
                    .push(json!({"role": "user", "content": answer.caption(), "images": images}));
            }
        }
        results.extend(pictures);
        results
    }

    fn gather(&self) -> Box<dyn Gather> {
        Box::<Chunks>::default()
    }
}

#[derive(Debug, Default)]
struct Chunks {
    response: Map<String, Value>,
    message: Map<String, Value>,
}

impl Gather for Chunks {
    fn push(&mut self, chunk: &Value) -> Result<String, WireError> {
        update(&mut self.response, chunk, &["message"]);
        if chunk["done"] != true || !chunk["message"].is_null() {
            optional_array(&chunk["message"]["tool_calls"], "tool_calls")?;
            for (key, piece) in object(&chunk["message"], "message")? {
                grow(&mut self.message, key, piece);
            }
        }
        Ok(text(&chunk["message"]["content"]).to_owned())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.response.get("done").filter(|done| **done == true)?;
        self.message.insert("role".into(), "assistant".into());
        self.response.insert("message".into(), self.message.into());
        Some(self.response.into())
    }
}
