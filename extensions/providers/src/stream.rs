use std::collections::BTreeMap;

use serde_json::Value;

use crate::api::{StreamAccumulator, read};
use crate::error::WireError;
use crate::event::{EventSink, StreamEvent};
use crate::text_calls::Reader;

/// Accumulates the chunks of one streamed response. [`Wire::stream`](crate::Wire::stream) makes one.
///
/// ```
/// # use serde_json::json;
/// # use tool_providers::{Format, Wire};
/// let wire = Wire::new(Format::OpenAiChat, &[])?;
/// let mut stream = wire.stream();
///
/// let first = json!({"choices": [{"delta": {"content": "Not "}}]});
/// assert_eq!(stream.push(&first)?, "Not ");
/// let last = json!({"choices": [{"delta": {"content": "today."}, "finish_reason": "stop"}]});
/// assert_eq!(stream.push(&last)?, "today.");
///
/// assert_eq!(wire.text(&stream.finish()?)?, "Not today.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Your HTTP client splits the body into events. Give only their JSON, and leave out a closing
/// `[DONE]`. Bedrock's events are the decoded ones, such as `{"contentBlockDelta": ..}`.
///
/// It also reads servers that change a call's id on the way, give several calls one index, send all of
/// the arguments so far in each chunk, or change `content` between text and a list of parts. It joins
/// the pieces of a `reasoning_details` entry to their signature, and keeps Bedrock's citations.
#[derive(Debug)]
pub struct Stream {
    accumulator: Box<dyn StreamAccumulator>,
    /// The registered names of the tools that the model knows by another.
    registered: BTreeMap<String, String>,
    /// Takes calls and their markers out of the text, if calls are read from it.
    reader: Option<Reader>,
    /// The first failure is kept, since after a lost chunk a call could have a piece missing.
    failure: Option<WireError>,
}

impl Stream {
    pub(crate) fn new(
        accumulator: Box<dyn StreamAccumulator>,
        registered: BTreeMap<String, String>,
        reader: Option<Reader>,
    ) -> Self {
        Self {
            accumulator,
            registered,
            reader,
            failure: None,
        }
    }

    /// Takes the JSON of one event, and gives the text that it adds, for showing as it comes.
    ///
    /// # Errors
    /// If the chunk is an error or malformed. Every later `push`, and `finish`, then fails too.
    pub fn push(&mut self, chunk: &Value) -> Result<String, WireError> {
        let texts = self
            .push_events(chunk)?
            .into_iter()
            .filter_map(|event| match event {
                StreamEvent::Text(text) => Some(text),
                _ => None,
            });
        Ok(texts.collect())
    }

    /// As [`push`](Self::push), but also gives the reasoning and the calls that the chunk begins.
    /// Give each chunk to only one of the two.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use tool_providers::{Format, StreamEvent, Wire};
    /// let mut stream = Wire::new(Format::Ollama, &[])?.stream();
    /// let chunk = json!({"message": {"thinking": "It rained.", "content": "Not today."}, "done": true});
    ///
    /// let mut shown = String::new();
    /// for event in stream.push_events(&chunk)? {
    ///     match event {
    ///         StreamEvent::Text(text) => shown += &text,
    ///         StreamEvent::Reasoning(text) => shown += &format!("({text}) "),
    ///         StreamEvent::CallBegun { tool, .. } => shown += &format!("[{tool}]"),
    ///         _ => {}
    ///     }
    /// }
    /// assert_eq!(shown, "(It rained.) Not today.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`push`](Self::push).
    pub fn push_events(&mut self, chunk: &Value) -> Result<Vec<StreamEvent>, WireError> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let mut events = EventSink::default();
        read::check_error_body(chunk)
            .and_then(|()| read::object(chunk, "a chunk"))
            .and_then(|_| self.accumulator.push(chunk, &mut events))
            .inspect_err(|failure| self.failure = Some(failure.clone()))?;
        if let Some(reader) = &mut self.reader {
            events.0 = reader.filter(chunk, events.0);
        }
        for event in &mut events.0 {
            if let StreamEvent::CallBegun { tool, .. } = event
                && let Some(registered) = self.registered.get(tool)
            {
                tool.clone_from(registered);
            }
        }
        Ok(events.0)
    }

    /// The whole response, as the API would have sent it unstreamed.
    ///
    /// # Errors
    /// If a chunk failed, or the stream ended before its last event.
    pub fn finish(self) -> Result<Value, WireError> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        let early = || WireError::CutOff {
            reason: "the stream ended before its last event".to_owned(),
        };
        self.accumulator.finish().ok_or_else(early)
    }
}
