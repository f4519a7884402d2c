//! Passes a stream's text through the reader.

use serde_json::Value;
use tool_schema::raw::list;

use super::reader::Reader;
use crate::event::StreamEvent;

impl Reader {
    /// Reads the text among the `events` of `chunk`. The chunk that ends the reply releases whatever
    /// was held back.
    pub(crate) fn filter(&mut self, chunk: &Value, events: Vec<StreamEvent>) -> Vec<StreamEvent> {
        let mut read = Vec::new();
        for event in events {
            match event {
                StreamEvent::Text(text) => read.extend(self.push(&text, false)),
                other => read.push(other),
            }
        }
        if ends_reply(chunk) {
            read.extend(self.push("", true));
        }
        read
    }
}

fn ends_reply(chunk: &Value) -> bool {
    let choices = list(chunk.get("choices").or(chunk.get("candidates"))).iter();
    let mut reasons = choices
        .filter(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
        .flat_map(|choice| [&choice["finish_reason"], &choice["finishReason"]])
        .chain([
            &chunk["delta"]["stop_reason"],
            &chunk["messageStop"]["stopReason"],
        ]);
    reasons.any(|reason| reason.as_str().is_some_and(|reason| !reason.is_empty()))
        || chunk["done"] == true
        || matches!(
            chunk["type"].as_str(),
            Some("response.completed" | "response.incomplete")
        )
}
