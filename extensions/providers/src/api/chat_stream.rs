//! A stream of Chat Completions, as the many servers that copy the API send it.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use tool_schema::raw::members;

use super::chat::message_text;
use super::ending::Ending;
use super::read::{
    append_delta, array, first_choice, list, merge_fields, object, optional_array, string, text,
};
use super::{StreamAccumulator, ids};
use crate::arguments::{StreamedArguments, opens_object};
use crate::error::WireError;
use crate::event::EventSink;

/// The keys of an entry that hold text which comes in pieces.
const TEXT_KEYS: &[&str] = &["text", "summary", "thinking"];
/// How many entries back a piece looks for its own, which keeps the work linear.
const MAX_INTERLEAVED: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: Map<String, Value>,
    message: Map<String, Value>,
    calls: Vec<PartialCall>,
    /// The latest call with each index, with each id, and with each pair of them.
    latest: HashMap<(Option<u64>, String), usize>,
    /// How many of the calls had begun at the last finish reason.
    ended: usize,
    finish_reason: Option<Value>,
}

#[derive(Debug, Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: StreamedArguments,
    /// Whether the name has come again since the last piece of arguments.
    named_again: bool,
    announced: bool,
    /// Any other fields, such as the thought signature that Gemini's compatible endpoint adds.
    other: Map<String, Value>,
}

impl PartialCall {
    /// Servers repeat, omit and change ids and indexes, so what a piece holds counts too.
    fn is_continued_by(&self, id: &str, name: &str, arguments: &str) -> bool {
        let has_new_id = !id.is_empty() && !self.id.is_empty() && id != self.id;
        if name.is_empty() || self.name.is_empty() {
            !(self.named_again && self.arguments.is_followed_by(arguments))
        } else if name != self.name {
            // A name may come in pieces, but only before the arguments.
            !has_new_id && self.arguments.is_blank()
        } else if has_new_id {
            !self.arguments.is_blank() && !arguments.is_empty() && !opens_object(arguments)
        } else {
            !self.arguments.is_followed_by(arguments)
        }
    }

    /// Whether this was only the start of `next`, under an id that the server then changed.
    fn is_start_of(&self, next: &Self) -> bool {
        (self.index, &self.name) == (next.index, &next.name)
            && self.arguments.is_blank()
            && !next.arguments.is_blank()
    }

    fn announce(&mut self, events: &mut EventSink) {
        if !self.announced && !self.name.is_empty() {
            self.announced = true;
            events.call(&self.name, &self.id);
        }
    }

    fn finish(mut self) -> Value {
        self.other.insert("id".into(), self.id.into());
        self.other.entry("type").or_insert("function".into());
        let function = json!({"name": self.name, "arguments": self.arguments.finish()});
        self.other.insert("function".into(), function);
        self.other.into()
    }
}

impl Chunks {
    /// The call that a piece continues, if any.
    fn find_call(
        &self,
        index: Option<u64>,
        id: &str,
        name: &str,
        arguments: &str,
    ) -> Option<usize> {
        let latest = |index, id: &str| self.latest.get(&(index, id.to_owned())).copied();
        let by_id_alone = || latest(None, id).filter(|_| !id.is_empty() && name.is_empty());
        let position = latest(index, id)
            .or_else(|| latest(index, ""))
            .or_else(by_id_alone)?;
        (self.calls[position].is_continued_by(id, name, arguments)).then_some(position)
    }

    fn add_to_call(&mut self, piece: &Value, events: &mut EventSink) -> Result<(), WireError> {
        object(piece, "a tool call")?;
        let (index, id) = (piece["index"].as_u64(), text(&piece["id"]));
        let (name, sent) = (
            text(&piece["function"]["name"]),
            &piece["function"]["arguments"],
        );
        let arguments = match sent {
            Value::Null => String::new(),
            Value::Object(_) => sent.to_string(),
            _ => string(sent, "a piece of arguments")?.to_owned(),
        };
        let position = self
            .find_call(index, id, name, &arguments)
            .unwrap_or_else(|| {
                let mut call = PartialCall {
                    index,
                    ..PartialCall::default()
                };
                // The name of a call that shares its index and id came in a piece of its own.
                if name.is_empty()
                    && let Some(&earlier) = self.latest.get(&(index, id.to_owned()))
                {
                    call.name.clone_from(&self.calls[earlier].name);
                }
                self.calls.push(call);
                let position = self.calls.len() - 1;
                self.latest.insert((index, String::new()), position);
                self.latest.insert((None, String::new()), position);
                position
            });
        let call = &mut self.calls[position];
        if !id.is_empty() {
            self.latest.insert((index, id.to_owned()), position);
            self.latest.insert((None, id.to_owned()), position);
            if call.id.is_empty() {
                id.clone_into(&mut call.id);
            }
        }
        // Some servers repeat the whole name in every chunk.
        if name != call.name {
            call.name.push_str(name);
        }
        call.named_again = arguments.is_empty() && (call.named_again || !name.is_empty());
        call.arguments.push(&arguments);
        // The name is whole when the arguments start.
        if !sent.is_null() {
            call.announce(events);
        }
        merge_fields(&mut call.other, piece, &["index", "id", "function"]);
        Ok(())
    }

    /// Mistral's content changes between text and a list of parts, and once a list it stays one.
    fn add_content(&mut self, piece: &Value) {
        let part = |text: &Value| json!({"type": "text", "text": text});
        match (self.message.get_mut("content"), piece) {
            (Some(Value::Array(_)), Value::String(more)) if more.is_empty() => {}
            (Some(Value::Array(parts)), Value::String(_)) => append_entry(parts, &part(piece)),
            (Some(content @ Value::String(_)), Value::Array(_)) => {
                *content = (content != "").then(|| part(content)).into_iter().collect();
                self.add_entries("content", piece);
            }
            _ => self.add_entries("content", piece),
        }
    }

    fn add_entries(&mut self, key: &str, piece: &Value) {
        if piece.is_array() {
            append_delta(&mut self.message, key, &json!([]));
        }
        match (self.message.get_mut(key), piece) {
            (Some(Value::Array(entries)), Value::Array(more)) => {
                more.iter().for_each(|entry| append_entry(entries, entry));
            }
            _ => append_delta(&mut self.message, key, piece),
        }
    }
}

/// Joins a piece to the entry that it continues, so that a signature stays with the text that it signs.
fn append_entry(entries: &mut Vec<Value>, piece: &Value) {
    let run = entries.iter_mut().rev().take(MAX_INTERLEAVED);
    let own = run
        .take_while(|entry| entry["type"] == piece["type"])
        .find(|entry| piece["index"].is_null() || entry["index"] == piece["index"]);
    match own.filter(|entry| is_entry_continued(entry, piece)) {
        Some(Value::Object(entry)) => {
            merge_fields(entry, piece, TEXT_KEYS);
            for (key, more) in members(Some(piece)) {
                if TEXT_KEYS.contains(&key.as_str()) {
                    append_delta(entry, key, more);
                }
            }
        }
        _ => entries.push(piece.clone()),
    }
}

fn is_entry_continued(entry: &Value, piece: &Value) -> bool {
    let has_text = TEXT_KEYS.iter().any(|key| !entry[key].is_null());
    let same_id = entry["id"].is_null() || piece["id"].is_null() || entry["id"] == piece["id"];
    piece.is_object() && has_text && same_id && text(&entry["signature"]).is_empty()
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
                "content" => self.add_content(piece),
                "reasoning_details" | "thinking_blocks" => self.add_entries(key, piece),
                _ => append_delta(&mut self.message, key, piece),
            }
        }
        let reason = &choice["finish_reason"];
        if !text(reason).is_empty() {
            self.calls[self.ended..]
                .iter_mut()
                .for_each(|call| call.announce(events));
            self.ended = self.calls.len();
            if !self.finish_reason.as_ref().is_some_and(Ending::is_early) {
                self.finish_reason = Some(reason.clone());
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        let mut reason = self.finish_reason?;
        // An ordinary end says nothing of a call that began after it.
        if self.ended < self.calls.len() && !Ending::is_early(&reason) {
            reason = Value::Null;
        }
        let mut message = json!({"role": "assistant", "content": null});
        merge_fields(message.as_object_mut()?, &self.message.into(), &[]);
        self.calls.sort_by_key(|call| call.index);
        let mut calls: Vec<PartialCall> = Vec::new();
        for mut call in self.calls {
            while let Some(start) = calls.pop_if(|last| last.is_start_of(&call)) {
                call.other.extend(start.other);
            }
            calls.push(call);
        }
        if !calls.is_empty() {
            message["tool_calls"] = calls.into_iter().map(PartialCall::finish).collect();
        }
        let mut response = Value::from(self.response);
        response["object"] = "chat.completion".into();
        response["choices"] = json!([{"index": 0, "message": message, "finish_reason": reason}]);
        // The API always sends ids, so a caller that reads the response itself relies on them.
        let ids = ids::generate(&response);
        if let Some(Value::Array(calls)) = response.pointer_mut("/choices/0/message/tool_calls") {
            for (call, id) in calls.iter_mut().filter(|call| call["id"] == "").zip(ids) {
                call["id"] = id.into();
            }
        }
        Some(response)
    }
}
