use std::collections::BTreeMap;

use serde_json::Value;

use crate::api::{StreamAccumulator, read};
use crate::error::WireError;
use crate::event::{EventSink, StreamEvent};
use crate::text_calls::Reader;

/// Accumulates the chunks of one streamed response. [`Wire::stream`](crate::Wire::stream) makes one.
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
