use std::collections::VecDeque;
use std::sync::Mutex;

use tool_schema::text::escape_truncated;

use super::lock::lock;

const LINES: usize = 10;
const LINE_CHARACTERS: usize = 300;

/// The last lines that a server wrote outside the protocol, which usually say why it failed.
#[derive(Default)]
pub(super) struct Tail(Mutex<VecDeque<String>>);

impl Tail {
    pub(super) fn push(&self, stream: &str, line: &str) {
        let line = escape_truncated(line.trim_end(), LINE_CHARACTERS);
        if line.is_empty() {
            return;
        }
        tracing::debug!(stream, line, "an MCP server wrote a line");
        let mut lines = lock(&self.0);
        if lines.len() == LINES {
            lines.pop_front();
        }
        lines.push_back(format!("\n  {stream}: {line}"));
    }

    pub(super) fn quote(&self) -> String {
        lock(&self.0).iter().map(String::as_str).collect()
    }
}
