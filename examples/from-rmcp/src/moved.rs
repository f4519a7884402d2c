//! The tools that have moved. They have a file of their own, since both macros are called `tool`.

use tool_runtime::{BuildError, Output, Provides, Registry, ToolError, tool, tools};

use crate::notes::Notes;

pub(crate) fn registry<C: Provides<Notes> + Send + Sync + 'static>()
-> Result<Registry<C>, BuildError> {
    Registry::builder()
        .tools(tools![search_notes, read_note, delete_note])
        .single_user()
        .build()
}

/// Find the notes whose text has a word. Gives their titles, in alphabetical order.
#[tool(read_only, closed_world)]
fn search_notes(
    #[context] notes: &Notes,
    /// The word, in any case.
    word: &str,
    /// Most titles to return.
    #[arg(default = 10, range = 1..=50)]
    limit: usize,
) -> Vec<String> {
    let (notes, word) = (notes.lock(), word.to_lowercase());
    let found = notes
        .iter()
        .filter(|(_, text)| text.to_lowercase().contains(&word));
    found.map(|(title, _)| title.clone()).take(limit).collect()
}

/// Read the text of one note.
#[tool(read_only, closed_world)]
fn read_note(
    #[context] notes: &Notes,
    /// Its exact title.
    title: &str,
) -> Result<Output, ToolError> {
    tool_mcp::into_output(notes.read(title))
}

/// Delete one note for good.
#[tool(destructive, closed_world, confirm)]
fn delete_note(
    #[context] notes: &Notes,
    /// Its exact title.
    title: &str,
) -> Result<(), ToolError> {
    let missing =
        || ToolError::not_found("No note has that title.").with_use_instead("search_notes");
    notes.lock().remove(title).map(drop).ok_or_else(missing)
}

#[cfg(test)]
mod tests {
    use super::{Notes, registry};

    /// A tool that moved with its `CallToolResult` unconverted would fail this.
    #[test]
    fn no_moved_tool_has_a_warning() {
        let registry = registry::<Notes>().unwrap();
        assert!(registry.warnings().is_empty(), "{:?}", registry.warnings());
    }
}
