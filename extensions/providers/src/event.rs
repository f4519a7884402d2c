//! What a stream reports as it comes.

/// Something to show while a response is streamed. Nothing may run until the stream has finished.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamEvent {
    /// More of what the model says. It is never empty.
    Text(String),
    /// More of the model's reasoning, or of its summary. It is never empty.
    Reasoning(String),
    /// The model has begun a call, which may yet be cut off, withdrawn or dropped as a repeat.
    #[non_exhaustive]
    CallBegun {
        /// The tool's registered name, or the model's word if there is no such tool.
        tool: String,
        /// The id as the API sent it. The finished call gets another if this one is taken or illegal.
        id: Option<String>,
    },
}

/// The events of one chunk.
#[derive(Debug, Default)]
pub(crate) struct EventSink(pub(crate) Vec<StreamEvent>);

impl EventSink {
    pub(crate) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.push(StreamEvent::Text(text.to_owned()));
        }
    }

    pub(crate) fn reasoning(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.push(StreamEvent::Reasoning(text.to_owned()));
        }
    }

    pub(crate) fn call(&mut self, name: &str, id: &str) {
        self.0.push(StreamEvent::CallBegun {
            tool: name.to_owned(),
            id: (!id.trim().is_empty()).then(|| id.to_owned()),
        });
    }
}
