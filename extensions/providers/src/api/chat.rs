//! OpenAI's Chat Completions.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::ending::Ending;
use super::layout::{ArgumentForm, CallLayout, CallList, IdRule};
use super::read::{array, first_choice, object, optional_array, text};
use super::{Api, COMMON_IMAGES, RawCall, ToolReply, ToolSpec, Turn};
use crate::error::WireError;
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

    fn layout(&self) -> Option<&'static CallLayout> {
        Some(&CallLayout {
            list: CallList::ToolCalls,
            body: "/function",
            id: ("", "id"),
            ids: IdRule::Required,
            arguments_key: "arguments",
            arguments: ArgumentForm::Text,
        })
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
        for (position, call) in optional_array(&message["tool_calls"], "tool_calls")?
            .iter()
            .enumerate()
        {
            // A custom tool is not in the registry, so the application answers it.
            if call["type"] == "custom" {
                turn.foreign_ids.push(Cow::Borrowed(&call["id"]));
            } else {
                turn.calls.push(RawCall::new(
                    position,
                    &call["id"],
                    &call["function"],
                    "arguments",
                )?);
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

pub(super) fn message_text(message: &Value) -> String {
    let content: String = match &message["content"] {
        Value::Array(parts) => (parts.iter())
            .filter(|part| part["type"] != "thinking" && part["type"] != "reasoning")
            .map(|part| text(&part["text"]))
            .collect(),
        content => text(content).to_owned(),
    };
    content + text(&message["refusal"])
}
