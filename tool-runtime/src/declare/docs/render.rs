//! Markdown to blocks of plain text.

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, Options, Parser, Tag};

use super::links;
use super::links::Links;

/// Stands for a wrapped line until both of its neighbours are known.
const WRAP: char = '\0';

pub(super) enum Block {
    Heading(u8, String),
    Text(String),
    List {
        start: Option<u64>,
        items: Vec<String>,
    },
}

impl Block {
    pub(super) fn into_text(self) -> String {
        match self {
            Self::Heading(_, text) | Self::Text(text) => text,
            Self::List { start, items } => {
                let lines = items.iter().zip(0..).map(|(item, index)| {
                    let marker =
                        start.map_or("-".to_owned(), |start| format!("{}.", start + index));
                    format!("{marker} {}", item.replace('\n', "\n  "))
                });
                lines.collect::<Vec<_>>().join("\n")
            }
        }
    }
}

/// An element that has started and not ended.
#[derive(Default)]
struct Open<'m> {
    tag: Option<Tag<'m>>,
    text: String,
    blocks: Vec<Block>,
}

impl Open<'_> {
    fn flush(&mut self) {
        let text = unwrap_lines(std::mem::take(&mut self.text).trim());
        if !text.is_empty() {
            self.blocks.push(Block::Text(text));
        }
    }

    fn push(&mut self, block: Block) {
        self.flush();
        self.blocks.push(block);
    }

    /// Mends a paragraph whose colon introduced code that is left out.
    fn drop_lead_in(&mut self) {
        self.flush();
        let Some(Block::Text(text)) = self.blocks.last_mut() else {
            return;
        };
        let Some(lead_in) = text.strip_suffix(':') else {
            return;
        };
        let start = lead_in.rfind(". ").map_or(0, |end| end + 1);
        let last = lead_in[start..].trim().to_lowercase();
        *text = match &*last {
            "example" | "examples" | "for example" | "usage" => lead_in[..start].to_owned(),
            _ => format!("{lead_in}."),
        };
        if text.is_empty() {
            self.blocks.pop();
        }
    }

    fn joined(mut self, separator: &str) -> String {
        self.flush();
        self.blocks
            .into_iter()
            .map(Block::into_text)
            .collect::<Vec<_>>()
            .join(separator)
    }
}

pub(super) fn blocks<'m>(markdown: &'m str, links: Links<'_>) -> Vec<Block> {
    let undefined = |link: BrokenLink<'m>| {
        links::is_link(&link.reference, &markdown[..link.span.start], links)
            .then(|| (link.reference, CowStr::from("")))
    };
    let parser =
        Parser::new_with_broken_link_callback(markdown, Options::ENABLE_TABLES, Some(undefined));
    let (mut outer, mut open) = (Vec::new(), Open::default());
    for (event, span) in parser.into_offset_iter() {
        match event {
            Event::Start(tag) => outer.push(std::mem::replace(
                &mut open,
                Open {
                    tag: Some(tag),
                    ..Open::default()
                },
            )),
            Event::End(_) => {
                let ended = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                close(ended, &mut open, &markdown[span], links);
            }
            Event::Code(code) => open.text.push_str(&format!("`{code}`")),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            // `<id>` and `Vec<String>` parse as HTML, and are meant as text.
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                open.text.push_str(&text)
            }
            Event::SoftBreak => open.text.push(WRAP),
            Event::HardBreak => open.text.push('\n'),
            _ => {}
        }
    }
    open.flush();
    open.blocks
}

fn close(mut ended: Open<'_>, parent: &mut Open<'_>, source: &str, links: Links<'_>) {
    let text = match ended.tag.take() {
        Some(Tag::Link { dest_url, .. }) => {
            return parent
                .text
                .push_str(&links::replacement(&ended.text, &dest_url, links));
        }
        Some(Tag::Emphasis | Tag::Strong) => {
            // `2*3*4` and `__init__` were not meant as emphasis.
            let literal = parent.text.ends_with(|c: char| c.is_ascii_alphanumeric())
                || (source.starts_with("__") && !source.contains(' '));
            return parent
                .text
                .push_str(if literal { source } else { &ended.text });
        }
        Some(Tag::Image { .. }) => return parent.text.push_str(&ended.text),
        Some(Tag::Heading { level, .. }) => {
            return parent.push(Block::Heading(level as u8, ended.joined(" ")));
        }
        Some(Tag::List(start)) => {
            let items = ended.blocks.into_iter().map(Block::into_text).collect();
            return parent.push(Block::List { start, items });
        }
        Some(Tag::CodeBlock(kind)) if is_rust(&kind) => return parent.drop_lead_in(),
        Some(Tag::CodeBlock(_)) => ended.text.trim_end().to_owned(),
        Some(Tag::HtmlBlock) if source.trim_start().starts_with("<!--") => return,
        Some(Tag::TableCell) => return parent.push(Block::Text(ended.joined(" "))),
        Some(Tag::TableHead | Tag::TableRow) => ended.joined(" | "),
        _ => ended.joined("\n"),
    };
    if !text.is_empty() {
        parent.push(Block::Text(text));
    }
}

/// As for rustdoc, a block is Rust unless it names another language.
fn is_rust(kind: &CodeBlockKind<'_>) -> bool {
    let CodeBlockKind::Fenced(info) = kind else {
        return true;
    };
    let words = || info.split([',', ' ', '\t']).filter(|word| !word.is_empty());
    let doctest = [
        "ignore",
        "no_run",
        "should_panic",
        "compile_fail",
        "edition",
        "standalone_crate",
        "test_harness",
        "E0",
    ];
    words().any(|word| word == "rust" || word == "rs")
        || words().all(|word| doctest.iter().any(|start| word.starts_with(start)))
}

/// Joins wrapped lines with a space, or with nothing between characters of scripts that use none.
fn unwrap_lines(text: &str) -> String {
    let unspaced = |c: char| matches!(c, '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}');
    let mut joined = String::with_capacity(text.len());
    for line in text.split(WRAP) {
        let runs_on = joined.ends_with(unspaced) && line.starts_with(unspaced);
        if !joined.is_empty() && !runs_on {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}
