use tool_runtime::escape_hidden;

use super::Diff;
use super::change::Impact;

impl Diff {
    /// A comment for a pull request. Text from the tools is never read as markup.
    pub fn markdown(&self) -> String {
        let mut page = format!("### Tool changes\n\n{}\n", self.summary());
        for changes in self.changes.chunk_by(|a, b| a.tool() == b.tool()) {
            let tool = changes[0].tool();
            let tokens = self.token_change(tool);
            page += &format!("\n#### {} ({tokens:+} tokens)\n\n", escape(tool));
            for change in changes {
                let (impact, message) = (change.impact(), escape_keeping_code(change.message()));
                let strong = if impact == Impact::Breaking { "**" } else { "" };
                page += &format!("- {strong}{impact}{strong}: {message}\n");
            }
        }
        page
    }
}

/// Keeps simple names in backticks as code, and escapes all else.
fn escape_keeping_code(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    let is_name = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.$/[]*".contains(c))
    };
    let mut written = String::new();
    for (at, part) in parts.iter().enumerate() {
        written += &match (at % 2 == 1, at + 1 < parts.len()) {
            (false, _) => escape(part),
            (true, true) if is_name(part) && !written.ends_with('`') => format!("`{part}`"),
            (true, true) => format!("\\`{}\\`", escape(part)),
            (true, false) => format!("\\`{}", escape(part)),
        };
    }
    written
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in escape_hidden(text).chars() {
        match c {
            // GitHub would notify whoever is named, even behind a backslash.
            '@' => escaped += "@&#8203;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '|' | '~' | '$' => {
                escaped.extend(['\\', c])
            }
            _ if c.is_control() => escaped.extend(c.escape_default()),
            _ => escaped.push(c),
        }
    }
    escaped
}
