//! An agent with one tool, which writes.

use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use tool_agent::{Agent, Chat, Http, Model, ModelError, Step};
use tool_providers::Format;
use tool_runtime::{Registry, tool, tools};

use crate::mock::Mock;

pub(crate) type Notes = Arc<Mutex<Vec<String>>>;

/// Keep a note.
#[tool(writes)]
fn note(
    #[context] notes: &Notes,
    /// What to keep.
    text: &str,
) -> &'static str {
    notes.lock().unwrap().push(text.to_owned());
    "Kept as number 1."
}

pub(crate) struct Turn {
    pub(crate) chat: Chat<Notes>,
    pub(crate) notes: Notes,
}

impl Turn {
    pub(crate) fn new(format: Format) -> Self {
        let registry = Registry::builder().tools(tools![note]).build().unwrap();
        let mut chat = Agent::new(registry, format).chat();
        chat.say("Note the price.");
        let notes = Notes::default();
        Self { chat, notes }
    }

    /// The answer, or all that a program could print of the error.
    pub(crate) async fn run(&mut self, model: &Http) -> Result<String, String> {
        match self.chat.run(model, &self.notes).await {
            Ok(Step::Answer(text)) => Ok(text),
            Ok(other) => panic!("{other:?}"),
            Err(error) => Err(printed(&error)),
        }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap().clone()
    }
}

/// A model that does not keep a test waiting between attempts.
pub(crate) fn model(format: Format, mock: &Mock) -> Http {
    Http::new(format, &mock.url, "m").max_wait(Duration::from_millis(20))
}

pub(crate) async fn failure(model: &Http) -> ModelError {
    model.send(json!({})).await.unwrap_err()
}

pub(crate) fn printed(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(|it| format!("{it}\n{it:?}\n")).collect()
}
