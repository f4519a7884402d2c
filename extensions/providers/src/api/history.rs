//! Mends the model's turn, so that the API accepts it in the next request.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::layout::{ArgumentForm, CallLayout, CallList};
use super::read::text;
use super::{RawCall, Turn};
use crate::arguments;
use crate::names::{Charset, Names};

impl Turn<'_> {
    /// Gives each call a legal name. A made-up name never becomes that of a `declared` tool.
    pub(crate) fn mend_names<'a>(
        &mut self,
        charset: Charset,
        names: &Names,
        declared: impl Iterator<Item = &'a str>,
    ) {
        if self.calls.is_empty() {
            return;
        }
        let called: Vec<_> = (self.calls.iter())
            .map(|call| names.wire_name(&call.name).to_owned())
            .collect();
        let mut all: Vec<&str> = declared.collect();
        all.extend(called.iter().map(String::as_str));
        let legal = Names::new(all.into_iter(), charset);
        for (call, name) in self.calls.iter_mut().zip(&called) {
            call.name = Cow::Owned(legal.wire_name(name).to_owned());
        }
    }

    /// The messages, holding the calls as they were selected and nothing that would be refused.
    pub(crate) fn take_history(&mut self, layout: Option<&CallLayout>) -> Vec<Value> {
        let mut messages = std::mem::take(&mut self.messages);
        let Some(layout) = layout else {
            return messages;
        };
        let key = match layout.list {
            CallList::Items => {
                self.mend_calls(&mut messages, layout);
                drop_repeated_item_ids(&mut messages);
                return messages;
            }
            CallList::Blocks(key) => key,
            CallList::ToolCalls => "tool_calls",
        };
        let Some(Value::Object(mut message)) = messages.pop() else {
            return messages;
        };
        if let Some(Value::Array(entries)) = message.get_mut(key) {
            self.mend_calls(entries, layout);
            entries.retain(|entry| !is_blank_block(entry));
        }
        if matches!(layout.list, CallList::ToolCalls) {
            mend_chat_message(&mut message);
        }
        if message
            .iter()
            .any(|(key, field)| key != "role" && !is_blank(field))
        {
            messages.push(message.into());
        }
        messages
    }

    fn mend_calls(&self, entries: &mut Vec<Value>, layout: &CallLayout) {
        for call in &self.calls {
            if let Some(entry) = entries.get_mut(call.position) {
                write_call(entry, call, layout);
            }
        }
        let dropped: HashSet<_> = self.dropped.iter().copied().collect();
        let mut positions = 0..;
        entries.retain(|_| positions.next().is_some_and(|at| !dropped.contains(&at)));
        // The calls that are not ours can be broken in the same way.
        let path = format!("{}/{}", layout.body, layout.arguments_key);
        for entry in entries {
            // The other items of Responses have arguments of other forms.
            if (entry["type"] == "function_call" || !matches!(layout.list, CallList::Items))
                && let Some(arguments) = entry.pointer_mut(&path)
            {
                match layout.arguments {
                    ArgumentForm::Text => arguments::coerce_to_object_text(arguments),
                    _ => arguments::coerce_to_object(arguments),
                }
            }
        }
    }
}

fn write_call(entry: &mut Value, call: &RawCall<'_>, layout: &CallLayout) {
    let (holder, id_key) = layout.id;
    if let Some(Value::Object(holder)) = entry.pointer_mut(holder)
        && !call.id.is_null()
    {
        holder.insert(id_key.into(), call.id.clone().into_owned());
    }
    if let Some(Value::Object(body)) = entry.pointer_mut(layout.body) {
        body.insert("name".into(), call.name.as_ref().into());
        if layout.arguments != ArgumentForm::ObjectOrAbsent {
            body.entry(layout.arguments_key).or_insert(Value::Null);
        }
    }
    if let (CallList::ToolCalls, ArgumentForm::Text, Value::Object(entry)) =
        (layout.list, layout.arguments, entry)
    {
        entry.insert("type".into(), "function".into());
    }
}

/// A call's item has an id beside its `call_id`, which is optional but may not be repeated.
fn drop_repeated_item_ids(items: &mut [Value]) {
    let mut seen = HashSet::new();
    for item in items
        .iter_mut()
        .filter(|item| item["type"] == "function_call")
    {
        let id = text(&item["id"]);
        if (id.trim().is_empty() || !seen.insert(id.to_owned()))
            && let Value::Object(item) = item
        {
            item.retain(|key, _| key != "id");
        }
    }
}

/// An empty list of calls is refused, and so is a message with neither calls nor content.
fn mend_chat_message(message: &mut Map<String, Value>) {
    message.insert("role".into(), "assistant".into());
    message.retain(|key, field| key != "tool_calls" || !is_blank(field));
    if let Some(Value::Array(parts)) = message.get_mut("content") {
        parts.retain(|part| !is_blank_block(part));
    }
    let acceptable = match message.get("content") {
        None | Some(Value::Null) => message.contains_key("tool_calls"),
        Some(Value::Array(parts)) => !parts.is_empty(),
        Some(content) => content.is_string(),
    };
    if !acceptable {
        message.insert("content".into(), "".into());
    }
}

/// Whether it is a text block with no text. One with a signature, or any other key, is not.
fn is_blank_block(block: &Value) -> bool {
    tool_schema::raw::members(Some(block)).all(|(key, field)| match key.as_str() {
        "type" => field == "text",
        "text" => text(field).trim().is_empty(),
        "thought" | "citations" => true,
        _ => field.is_null(),
    })
}

fn is_blank(field: &Value) -> bool {
    match field {
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        field => field.is_null(),
    }
}
