use serde_json::Value;

use crate::api::{StreamAccumulator, read};
use crate::error::WireError;

/// Accumulates the chunks of one streamed response. [`Wire::stream`](crate::Wire::stream) makes one.
#[derive(Debug)]
pub struct Stream {
    accumulator: Box<dyn StreamAccumulator>,
    /// The first failure is kept, since after a lost chunk a call could have a piece missing.
    failure: Option<WireError>,
}

impl Stream {
    pub(crate) fn new(accumulator: Box<dyn StreamAccumulator>) -> Self {
        Self {
            accumulator,
            failure: None,
        }
    }

    /// Takes the JSON of one event, and gives the text that it adds, for showing as it comes.
    ///
    /// # Errors
    /// If the chunk is an error or malformed. Every later `push`, and `finish`, then fails too.
    pub fn push(&mut self, chunk: &Value) -> Result<String, WireError> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        read::check_error_body(chunk)
            .and_then(|()| read::object(chunk, "a chunk"))
            .and_then(|_| self.accumulator.push(chunk))
            .inspect_err(|failure| self.failure = Some(failure.clone()))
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
