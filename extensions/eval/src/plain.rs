//! Keeps a model's or a server's text from steering a terminal.

use tool_runtime::escape_hidden;

const LONGEST_LINE: usize = 200;

/// As [`escape_hidden`], on one line.
pub(crate) fn escaped(text: &str) -> String {
    escape_hidden(text)
        .replace('\n', "\\n")
        .replace('\t', "\\t")
}

/// As [`escaped`], and short.
pub(crate) fn line(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => escaped(&text[..end]) + "…",
        None => escaped(text),
    }
}
