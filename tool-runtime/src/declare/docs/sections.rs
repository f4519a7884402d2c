//! Reads a doc comment's sections into a description and an `# Arguments` list.

use super::links::Links;
use super::render::Block;
use super::{comment, render};

/// Sections written for the Rust caller or the maintainer, not for a model.
const LEFT_OUT: &[&str] = &["panics", "implementation"];

#[derive(Debug, Default)]
pub(crate) struct Docs {
    pub(crate) description: String,
    /// The `# Arguments` list, as names and descriptions.
    pub(crate) arguments: Vec<(String, String)>,
}

/// Reads the values of an item's `#[doc]` attributes.
pub(crate) fn from_attributes(attributes: &[&str], links: Links<'_>) -> Docs {
    from_markdown(&comment::join(attributes), links)
}

/// The plain text of a description that schemars took from a doc comment.
pub(crate) fn from_schema(description: &str, links: Links<'_>) -> String {
    from_markdown(&comment::undecorate_trimmed(description), links).description
}

fn from_markdown(markdown: &str, links: Links<'_>) -> Docs {
    let mut docs = Docs::default();
    // Headings wait here until something follows them, so an empty section leaves no trace.
    let mut headings: Vec<(u8, String)> = Vec::new();
    // The level of the heading that opened a special section, and whether it is `# Arguments`.
    let mut special: Option<(u8, bool)> = None;
    for block in render::blocks(markdown, links) {
        let text = match (block, special) {
            (Block::Heading(level, _), Some((outer, _))) if level > outer => continue,
            (Block::Heading(level, title), _) => {
                let title = title.trim_end_matches([':', '：']).to_owned();
                let name = title.to_lowercase();
                headings.retain(|(outer, _)| *outer < level);
                special = (name == "arguments" || LEFT_OUT.contains(&&*name))
                    .then_some((level, name == "arguments"));
                if special.is_none() {
                    headings.push((level, title));
                }
                continue;
            }
            (_, Some((_, false))) => continue,
            (Block::List { items, .. }, Some(_)) => {
                docs.arguments
                    .extend(items.iter().filter_map(|item| argument(item)));
                continue;
            }
            (Block::Text(text), Some(_)) if text.ends_with(':') => continue,
            (block, _) => block.into_text(),
        };
        if !docs.description.is_empty() {
            let continues = headings.is_empty() && docs.description.ends_with(':');
            docs.description
                .push_str(if continues { "\n" } else { "\n\n" });
        }
        for (_, title) in headings.drain(..) {
            docs.description.push_str(&title);
            docs.description
                .push_str(if title.ends_with(['?', '!', '.']) {
                    "\n"
                } else {
                    ":\n"
                });
        }
        docs.description.push_str(&text);
    }
    docs
}

/// Splits `` `name` - text``, `name: text` and the like.
fn argument(item: &str) -> Option<(String, String)> {
    // Outside backticks, a hyphen is what parts the name from its text.
    let is_quoted = item.starts_with('`');
    let in_name = |c: char| c.is_alphanumeric() || c == '_' || (is_quoted && c == '-');
    let item = item.trim_start_matches('`');
    let item = item.strip_prefix("r#").unwrap_or(item);
    let (name, rest) = item.split_at(item.find(|c| !in_name(c)).unwrap_or(item.len()));
    let rest = rest.trim_start_matches('`').trim_start();
    let text = rest.trim_start_matches(['-', ':', '–', '—', '：']).trim();
    (!name.is_empty()).then(|| (name.to_owned(), text.to_owned()))
}
