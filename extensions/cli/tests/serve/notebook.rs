//! A server to stand in front of, in the test's own process.

use std::sync::{Arc, Mutex};

use tool_mcp::{Server, ServerHandle};
use tool_runtime::{CallInfo, Progress, Registry, tool, tools};

#[derive(Clone, Default)]
pub(crate) struct Notes(Arc<Mutex<Vec<String>>>);

/// Count the notes.
#[tool(read_only)]
fn count(#[context] notes: &Notes) -> usize {
    notes.0.lock().unwrap().len()
}

/// Add a note.
#[tool(writes)]
fn add(
    #[context] notes: &Notes,
    /// The note.
    text: String,
) -> &'static str {
    notes.0.lock().unwrap().push(text);
    "Added."
}

/// Sign the notebook.
#[tool(writes, confirm)]
fn sign(#[context] notes: &Notes, #[call] call: &CallInfo) -> &'static str {
    call.report(Progress::new(1));
    notes.0.lock().unwrap().push("signed".into());
    "Signed."
}

pub(crate) fn registry(description_of_add: &'static str) -> Registry<Notes> {
    let tools =
        tools![count, add, sign].edit("add", move |tool| tool.set_description(description_of_add));
    Registry::builder()
        .tools(tools)
        .single_user()
        .build()
        .unwrap()
}

pub(crate) struct Notebook {
    pub(crate) url: String,
    pub(crate) handle: ServerHandle<Notes>,
    notes: Notes,
}

impl Notebook {
    pub(crate) async fn start() -> Self {
        let notes = Notes::default();
        let server = Server::new(registry("Add a note."), notes.clone());
        let handle = server.handle();
        let listening = server.bind(0).await.unwrap();
        let url = listening.url().to_owned();
        tokio::spawn(listening.serve());
        Self { url, handle, notes }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.notes.0.lock().unwrap().clone()
    }
}
