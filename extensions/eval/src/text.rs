//! Makes a model's or a server's text safe to print on a terminal.

use tool_schema::text::{escape_cell, escape_commands, truncate};

/// Escapes `text`, and cuts it to one short line.
pub(crate) fn short_line(text: &str) -> String {
    escape_commands(&escape_cell(&truncate(text, 200)))
}
