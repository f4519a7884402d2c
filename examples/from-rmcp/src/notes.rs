//! The state that all the tools share, moved or not.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::model::{CallToolResult, ContentBlock};

/// Each note's text, by its title.
#[derive(Debug)]
pub(crate) struct Notes(Mutex<BTreeMap<String, String>>);

impl Notes {
    pub(crate) fn sample() -> Self {
        let notes = [
            ("Bread", "Flour, water, salt and a day of waiting."),
            ("Garden", "Water the beans before noon."),
            ("Trip", "The night train leaves at ten."),
        ];
        let notes = notes.map(|(title, text)| (title.to_owned(), text.to_owned()));
        Self(Mutex::new(notes.into()))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// This was written for rmcp, and has not changed since its tool moved.
    pub(crate) fn read(&self, title: &str) -> CallToolResult {
        match self.lock().get(title) {
            Some(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            None => CallToolResult::error(vec![ContentBlock::text("No note has that title.")]),
        }
    }
}
