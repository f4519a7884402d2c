use tool_runtime::escape_hidden;

use super::{Diff, Impact};

pub(super) fn render(diff: &Diff) -> String {
    let mut page = format!("### Tool changes\n\n{}\n", diff.summary());
    for changes in diff.changes().chunk_by(|a, b| a.tool() == b.tool()) {
        let tool = changes[0].tool();
        page += &format!(
            "\n#### {} ({:+} tokens)\n\n",
            plain(tool),
            diff.token_change(tool)
        );
        for change in changes {
            let strong = if change.impact() == Impact::Breaking {
                "**"
            } else {
                ""
            };
            page += &format!(
                "- {strong}{}{strong}: {}\n",
                change.impact(),
                inline(change.message())
            );
        }
    }
    page
}

/// Keeps simple names in backticks as code, and escapes all else.
fn inline(text: &str) -> String {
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
            (false, _) => plain(part),
            (true, true) if is_name(part) && !written.ends_with('`') => format!("`{part}`"),
            (true, true) => format!("\\`{}\\`", plain(part)),
            (true, false) => format!("\\`{}", plain(part)),
        };
    }
    written
}

fn plain(text: &str) -> String {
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
