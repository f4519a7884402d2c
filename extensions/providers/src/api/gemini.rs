//! Gemini's `generateContent`.

use serde_json::{Map, Value, json};

use super::ending::Ending;
use super::layout::{ArgumentForm, CallLayout, CallList, IdRule};
use super::read::{append_delta, array, first_choice, merge_fields, object, optional_array, text};
use super::{Api, PDF, RawCall, StreamAccumulator, ToolReply, ToolSpec, Turn};
use crate::error::WireError;
use crate::event::EventSink;
use crate::lower::Lowering;

const MEDIA: &[&str] = &["image/png", "image/jpeg", "image/webp", PDF];

pub(crate) struct Gemini;

impl Api for Gemini {
    fn max_tools(&self) -> usize {
        512
    }

    fn fallback_note(&self) -> &'static str {
        "sent as parametersJsonSchema"
    }

    fn declare(&self, tool: ToolSpec<'_>, lowered: &mut Lowering) -> Value {
        let mut declared = json!({"name": tool.name, "description": tool.description});
        if !tool.strict {
            declared["parametersJsonSchema"] = lowered.schema.take();
        } else if lowered.schema["properties"] != json!({}) {
            declared["parameters"] = lowered.schema.take();
        }
        declared
    }

    fn wrap_tools(&self, tools: Vec<Value>) -> Value {
        if tools.is_empty() {
            json!([])
        } else {
            json!([{"functionDeclarations": tools}])
        }
    }

    fn layout(&self) -> Option<&'static CallLayout> {
        Some(&CallLayout {
            list: CallList::Blocks("parts"),
            body: "/functionCall",
            id: ("/functionCall", "id"),
            ids: IdRule::Optional,
            arguments_key: "args",
            arguments: ArgumentForm::ObjectOrAbsent,
        })
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        check_not_blocked(response)?;
        let candidate =
            first_choice(array(&response["candidates"], "candidates")?).unwrap_or(&Value::Null);
        object(candidate, "candidates[0]")?;
        let reason = &candidate["finishReason"];
        if let Some(reason) = reason.as_str().filter(|reason| reason.contains("_CALL")) {
            return Err(refusal(reason, "the model's call could not be used"));
        }
        let parts = optional_array(&candidate["content"]["parts"], "parts")?;
        let mut turn = Turn {
            ending: Ending::of_listed(reason, true),
            text: visible_text(parts),
            ..Turn::default()
        };
        for (position, call) in parts
            .iter()
            .map(|part| &part["functionCall"])
            .enumerate()
            .filter(|(_, call)| !call.is_null())
        {
            if call["willContinue"] == true || !call["partialArgs"].is_null() {
                let why = "a call came in pieces; turn streamFunctionCallArguments off";
                return Err(WireError::malformed(why));
            }
            turn.calls
                .push(RawCall::new(position, &call["id"], call, "args")?);
        }
        turn.messages.push(json!({"role": "model", "parts": parts}));
        Ok(turn)
    }

    fn result_messages(&self, replies: &[ToolReply<'_>]) -> Vec<Value> {
        let part = |reply: &ToolReply<'_>| {
            let key = if reply.outcome.is_error() {
                "error"
            } else {
                "output"
            };
            let mut result = json!({"name": reply.call.name, "response": {key: output(reply)}});
            if !reply.call.id.is_null() {
                result["id"] = json!(reply.call.id);
            }
            let media = reply.media(
                MEDIA,
                |media| json!({"inlineData": {"mimeType": media.mime_type, "data": media.base64}}),
            );
            if !media.is_empty() {
                result["parts"] = media.into();
            }
            json!({"functionResponse": result})
        };
        vec![json!({"role": "user", "parts": replies.iter().map(part).collect::<Value>()})]
    }
}

/// The result as JSON, unless that would lose the runtime's notes or be misread.
fn output(reply: &ToolReply<'_>) -> Value {
    match reply.outcome.json() {
        Some(value) if value.to_string().as_str() == reply.text && is_read_faithfully(value) => {
            value.clone()
        }
        _ => json!(reply.text),
    }
}

/// Gemini reads a `$ref` key as a pointer to a part, and every number as a double.
fn is_read_faithfully(value: &Value) -> bool {
    match value {
        Value::Object(map) => !map.contains_key("$ref") && map.values().all(is_read_faithfully),
        Value::Array(items) => items.iter().all(is_read_faithfully),
        Value::Number(number) => {
            number.is_f64() || number.as_i64().is_some_and(|n| n.unsigned_abs() <= 1 << 53)
        }
        _ => true,
    }
}

fn visible_text(parts: &[Value]) -> String {
    parts
        .iter()
        .filter(|part| part["thought"] != true)
        .map(|part| text(&part["text"]))
        .collect()
}

fn check_not_blocked(response: &Value) -> Result<(), WireError> {
    match response["promptFeedback"]["blockReason"].as_str() {
        Some(reason) => Err(refusal(reason, "the prompt was blocked")),
        None => Ok(()),
    }
}

fn refusal(reason: &str, message: &str) -> WireError {
    WireError::vendor(Some(reason), None, message)
}

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: Map<String, Value>,
    candidate: Map<String, Value>,
    parts: Vec<Map<String, Value>>,
}

impl StreamAccumulator for Chunks {
    fn push(&mut self, chunk: &Value, events: &mut EventSink) -> Result<(), WireError> {
        check_not_blocked(chunk)?;
        merge_fields(&mut self.response, chunk, &["candidates"]);
        let Some(candidate) = first_choice(optional_array(&chunk["candidates"], "candidates")?)
        else {
            return Ok(());
        };
        merge_fields(&mut self.candidate, candidate, &["content"]);
        // A part with a signature must go back as it came, so only bare text is joined.
        let bare = |part: &Map<String, Value>| {
            part.contains_key("text") && part.keys().all(|key| key == "text" || key == "thought")
        };
        let parts = optional_array(&candidate["content"]["parts"], "parts")?;
        for part in parts {
            match &part["functionCall"] {
                Value::Null if part["thought"] == true => events.reasoning(text(&part["text"])),
                Value::Null => events.text(text(&part["text"])),
                call => events.call(text(&call["name"]), text(&call["id"])),
            }
            let part = object(part, "a part")?;
            match self.parts.last_mut() {
                Some(last)
                    if bare(last) && bare(part) && last.get("thought") == part.get("thought") =>
                {
                    append_delta(last, "text", &part["text"]);
                }
                _ => self.parts.push(part.clone()),
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.candidate.get("finishReason")?;
        self.candidate.insert(
            "content".into(),
            json!({"role": "model", "parts": self.parts}),
        );
        self.response
            .insert("candidates".into(), json!([self.candidate]));
        Some(self.response.into())
    }
}
