//! OpenAI's Chat Completions.

use serde_json::{Map, Value, json};
use tool_schema::raw::members;

use super::ending::Ending;
use super::read::{
    append_delta, array, first_choice, list, merge_fields, object, optional_array, string, text,
};
use super::{Api, COMMON_IMAGES, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::error::WireError;
use crate::event::EventSink;
use crate::loss::LossKind;
use crate::lower::Lowering;

const MAX_DESCRIPTION: usize = 1024;

pub(crate) struct Chat;

impl Api for Chat {
    fn max_tools(&self) -> usize {
        128
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        let mut description = tool.description.as_str();
        if let Some((limit, _)) = description.char_indices().nth(MAX_DESCRIPTION) {
            let head = &description[..limit];
            let end = head.rfind('\n').max(head.rfind(". ").map(|dot| dot + 1));
            let (head, rest) =
                description.split_at(end.filter(|end| *end > limit / 2).unwrap_or(limit));
            lowered.schema["description"] = rest.trim().into();
            lowered.add_loss(
                "",
                LossKind::Described,
                "the end of a long description is moved into the schema",
            );
            description = head.trim_end();
        }
        let mut function =
            json!({"name": tool.name, "description": description, "parameters": lowered.schema});
        if tool.strict {
            function["strict"] = true.into();
        }
        json!({"type": "function", "function": function})
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let choice = first_choice(array(&response["choices"], "choices")?).unwrap_or(&Value::Null);
        let message = &choice["message"];
        object(message, "choices[0].message")?;
        let mut turn = Turn {
            messages: vec![message.clone()],
            text: message_text(message),
            ..Turn::default()
        };
        for call in optional_array(&message["tool_calls"], "tool_calls")? {
            // A custom tool is not in the registry, so the application answers it.
            if call["type"] != "custom" {
                let call = RawCall::with_id(&call["id"], &call["function"], "arguments")?;
                turn.calls.push(call);
            }
        }
        turn.ending = Ending::of(&choice["finish_reason"]);
        turn.declined = !text(&message["refusal"]).is_empty();
        Ok(turn)
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let (mut messages, mut parts) = (Vec::new(), Vec::new());
        for reply in replies {
            messages.push(
                json!({"role": "tool", "tool_call_id": reply.call.id, "content": reply.text}),
            );
            // Most servers of this API refuse a request with a file or with audio, so those are only named.
            let images = reply.media(
                COMMON_IMAGES,
                |image| json!({"type": "image_url", "image_url": {"url": image.data_url()}}),
            );
            if !images.is_empty() {
                parts.push(json!({"type": "text", "text": reply.caption()}));
                parts.extend(images);
            }
        }
        // A tool message holds only text, and nothing may come between two of them.
        if !parts.is_empty() {
            messages.push(json!({"role": "user", "content": parts}));
        }
        messages
    }
}

fn message_text(message: &Value) -> String {
    let content: String = match &message["content"] {
        Value::Array(parts) => parts.iter().map(|part| text(&part["text"])).collect(),
        content => text(content).to_owned(),
    };
    content + text(&message["refusal"])
}

/// Servers differ in where they put reasoning, and some send it in two places at once.
fn reasoning(delta: &Value) -> String {
    let details = list(&delta["reasoning_details"]).iter();
    let parts = list(&delta["content"]).iter();
    let thoughts = parts.flat_map(|part| list(&part["thinking"]));
    let places = [
        text(&delta["reasoning_content"]).to_owned(),
        text(&delta["reasoning"]).to_owned(),
        details
            .flat_map(|entry| [text(&entry["text"]), text(&entry["summary"])])
            .collect(),
        thoughts.map(|thought| text(&thought["text"])).collect(),
    ];
    places
        .into_iter()
        .find(|place| !place.is_empty())
        .unwrap_or_default()
}

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: Map<String, Value>,
    message: Map<String, Value>,
    calls: Vec<PartialCall>,
    finish_reason: Option<String>,
}

#[derive(Debug, Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
    announced: bool,
    /// Any other fields, such as the thought signature that Gemini's compatible endpoint adds.
    other: Map<String, Value>,
}

impl PartialCall {
    fn announce(&mut self, events: &mut EventSink) {
        if !self.announced && !self.name.is_empty() {
            self.announced = true;
            events.call(&self.name, &self.id);
        }
    }

    fn finish(mut self, position: usize) -> Value {
        if self.id.is_empty() {
            self.id = format!("call_{position}");
        }
        self.other.insert("id".into(), self.id.into());
        self.other.entry("type").or_insert("function".into());
        let function = json!({"name": self.name, "arguments": self.arguments});
        self.other.insert("function".into(), function);
        self.other.into()
    }
}

impl Chunks {
    fn add_to_call(&mut self, piece: &Value, events: &mut EventSink) -> Result<(), WireError> {
        object(piece, "a tool call")?;
        let (index, id) = (piece["index"].as_u64(), text(&piece["id"]));
        // Some servers give every call the same index, or none, and tell them apart by id.
        let same = |call: &PartialCall| {
            (index.is_none() || call.index == index)
                && (id.is_empty() || call.id.is_empty() || call.id == id)
        };
        let position = self.calls.iter().rposition(same).unwrap_or_else(|| {
            self.calls.push(PartialCall {
                index,
                ..PartialCall::default()
            });
            self.calls.len() - 1
        });
        let call = &mut self.calls[position];
        if !id.is_empty() {
            id.clone_into(&mut call.id);
        }
        // Some servers repeat the whole name in every chunk.
        let name = text(&piece["function"]["name"]);
        if name != call.name {
            call.name.push_str(name);
        }
        match &piece["function"]["arguments"] {
            Value::Null => {}
            whole @ Value::Object(_) => call.arguments.push_str(&whole.to_string()),
            more => call
                .arguments
                .push_str(string(more, "a piece of arguments")?),
        }
        // The name may come in pieces, but it is whole when the arguments start.
        if !piece["function"]["arguments"].is_null() {
            call.announce(events);
        }
        merge_fields(&mut call.other, piece, &["index", "id", "function"]);
        Ok(())
    }
}

impl StreamAccumulator for Chunks {
    fn push(&mut self, chunk: &Value, events: &mut EventSink) -> Result<(), WireError> {
        merge_fields(&mut self.response, chunk, &["choices"]);
        if chunk["choices"].is_null() && chunk["usage"].is_object() {
            return Ok(());
        }
        let Some(choice) = first_choice(array(&chunk["choices"], "choices")?) else {
            return Ok(());
        };
        events.reasoning(&reasoning(&choice["delta"]));
        events.text(&message_text(&choice["delta"]));
        for (key, piece) in members(choice.get("delta")) {
            match key.as_str() {
                "role" => {}
                "tool_calls" => optional_array(piece, key)?
                    .iter()
                    .try_for_each(|call| self.add_to_call(call, events))?,
                _ => append_delta(&mut self.message, key, piece),
            }
        }
        if let Some(reason) = choice["finish_reason"]
            .as_str()
            .filter(|reason| !reason.is_empty())
        {
            if self.finish_reason.replace(reason.to_owned()).is_none() {
                self.calls.iter_mut().for_each(|call| call.announce(events));
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        let mut message = json!({"role": "assistant", "content": null});
        merge_fields(message.as_object_mut()?, &self.message.into(), &[]);
        self.calls.sort_by_key(|call| call.index);
        if !self.calls.is_empty() {
            let calls = self.calls.into_iter().enumerate();
            message["tool_calls"] = calls
                .map(|(position, call)| call.finish(position))
                .collect();
        }
        let mut response = Value::from(self.response);
        response["object"] = "chat.completion".into();
        response["choices"] =
            json!([{"index": 0, "message": message, "finish_reason": self.finish_reason?}]);
        Some(response)
    }
}
