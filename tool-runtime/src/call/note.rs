/// A remark of the runtime's, which the model reads after the result.
#[derive(Debug, Clone)]
pub(crate) enum Note {
    Empty(&'static str),
    Replayed,
    Text(String),
}

impl Note {
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Empty(text) => text,
            Self::Replayed => {
                "Already done: this is the earlier call's result, and nothing was run again."
            }
            Self::Text(text) => text,
        }
    }
}
