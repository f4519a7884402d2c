//! Doc attributes, and a simple scan of them for the mistakes that can be compile errors.
//!
//! The runtime parses the Markdown properly and checks it again when the registry is built. So this
//! scan may miss a mistake, but must never report a false one.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, LitStr, Meta};

use crate::syntax::string_literal;

/// The values of an item's `#[doc = ..]` attributes. They expand to a `&[&str]`.
pub(super) struct Docs(Vec<Expr>);

/// What a doc comment holds.
#[derive(Default)]
pub(super) struct Outline<'a> {
    pub(super) has_description: bool,
    /// The name in each item under `# Arguments`, and the attribute that it is in.
    pub(super) arguments: Vec<(String, &'a LitStr)>,
    /// Whether there may be items that the scan could not read.
    pub(super) incomplete: bool,
}

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let values = &self.0;
        tokens.extend(quote!(&[#(#values),*]));
    }
}

impl Docs {
    pub(super) fn of(attrs: &[Attribute]) -> Self {
        let values = attrs.iter().filter_map(|attr| match &attr.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.clone()),
            _ => None,
        });
        Self(values.collect())
    }

    pub(super) fn is_blank(&self) -> bool {
        let blank = |doc| string_literal(doc).is_some_and(|it| it.value().trim().is_empty());
        self.0.iter().all(blank)
    }

    /// Scans the text. Returns `None` if some of the text is not a literal.
    pub(super) fn outline(&self) -> Option<Outline<'_>> {
        let mut scan = Scan::default();
        for doc in &self.0 {
            let doc = string_literal(doc)?;
            for line in lines_without_stars(&doc.value()) {
                scan.line(line, doc);
            }
        }
        Some(scan.outline)
    }
}

/// The lines of one attribute, without the column of stars in a block comment.
fn lines_without_stars(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    let starred = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('*');
    if lines.iter().skip(1).all(starred) {
        for line in lines.iter_mut().skip(1) {
            *line = line.trim_start().strip_prefix('*').unwrap_or_default();
        }
    }
    lines
}

#[derive(Default)]
struct Scan<'a> {
    outline: Outline<'a>,
    /// The backticks or tildes that opened the current code block.
    fence: Option<String>,
    /// The section that is left out of the description, with its heading's level.
    hidden: Option<(usize, Section)>,
    /// How far the items of `# Arguments` are indented; deeper ones belong to an item.
    item_indent: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Arguments,
    Other,
}

impl<'a> Scan<'a> {
    fn line(&mut self, line: &str, doc: &'a LitStr) {
        let text = line.trim();
        if let Some(fence) = &self.fence {
            if text.starts_with(fence) && text.trim_matches(['`', '~']).is_empty() {
                self.fence = None;
            }
        } else if let Some((marks, language)) = fence(text) {
            self.fence = Some(marks.to_owned());
            self.outline.has_description |= self.hidden.is_none() && !is_rust(language);
        } else if let Some((level, title)) = heading(text) {
            self.heading(level, title);
        } else if text.starts_with("==") || text.starts_with("--") {
            // This may be an underlined (setext) heading, which only the runtime parses.
            self.hidden = None;
            self.outline.incomplete = true;
        } else if let Some((_, Section::Arguments)) = self.hidden {
            self.item(line, doc);
        } else {
            self.outline.has_description |= self.hidden.is_none() && !text.is_empty();
        }
    }

    fn heading(&mut self, level: usize, title: &str) {
        match &mut self.hidden {
            Some((outer, section)) if level > *outer => {
                self.outline.incomplete = true;
                *section = Section::Other;
            }
            _ => {
                self.item_indent = None;
                self.hidden = match title.trim_end_matches(':').to_lowercase().as_str() {
                    "arguments" => Some((level, Section::Arguments)),
                    "panics" | "implementation" => Some((level, Section::Other)),
                    _ => None,
                };
            }
        }
    }

    fn item(&mut self, line: &str, doc: &'a LitStr) {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        let Some(item) = list_item(text) else {
            // Prose beside the list stays in the description, unless it only introduces the list.
            let beside = self.item_indent.is_none_or(|items| indent <= items);
            self.outline.has_description |= beside && !text.is_empty() && !text.ends_with(':');
            return;
        };
        if indent >= *self.item_indent.get_or_insert(indent) + 2 {
            return;
        }
        match item_name(item) {
            Some(name) => self.outline.arguments.push((name.to_owned(), doc)),
            None => self.outline.incomplete = true,
        }
    }
}

fn fence(text: &str) -> Option<(&str, &str)> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let language = text.trim_start_matches(mark);
    let marks = &text[..text.len() - language.len()];
    (marks.len() >= 3 && !language.contains('`')).then_some((marks, language.trim()))
}

fn is_rust(language: &str) -> bool {
    let rust = [
        "",
        "rust",
        "no_run",
        "ignore",
        "should_panic",
        "compile_fail",
    ];
    language.split([',', ' ']).all(|word| rust.contains(&word))
}

fn heading(text: &str) -> Option<(usize, &str)> {
    let title = text.trim_start_matches('#');
    let level = text.len() - title.len();
    let title = title.strip_prefix([' ', '\t'])?;
    (1..=6)
        .contains(&level)
        .then(|| (level, title.trim_matches([' ', '#', '*'])))
}

fn list_item(text: &str) -> Option<&str> {
    let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < text.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        text.strip_prefix(['*', '-', '+'])
    };
    Some(rest?.strip_prefix([' ', '\t'])?.trim_start())
}

/// The name in `` `name` - text ``, `name: text`, `**name** (type): text` and the like.
fn item_name(item: &str) -> Option<&str> {
    let item = item.trim_start_matches('*');
    let (name, rest) = match item.strip_prefix('`') {
        Some(code) => code.split_once('`')?,
        None => item.split_at(item.find(|c: char| !c.is_alphanumeric() && c != '_')?),
    };
    let rest = rest.trim_start_matches('*');
    let apart = rest.starts_with([':', ' ']);
    let separated = apart && rest.trim_start().starts_with([':', '-', '–', '—', '(']);
    let name = name.trim_start_matches("r#");
    let plain = |c: char| c.is_alphanumeric() || "_-".contains(c);
    (separated && !name.is_empty() && name.chars().all(plain)).then_some(name)
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::Docs;

    fn scan(text: &str) -> (bool, Vec<String>) {
        let docs = Docs::of(&[parse_quote!(#[doc = #text])]);
        let outline = docs.outline().unwrap();
        let names = outline.arguments.into_iter().map(|(name, _)| name);
        (outline.has_description, names.collect())
    }

    #[test]
    fn items_are_read_in_the_usual_styles() {
        let text = "Go.\n# Arguments\n* `a` - x\n- b: x\n+ **c** (u32): x\n1. `r#in` — x\n  * d: x";
        assert_eq!(scan(text).1, ["a", "b", "c", "in"]);
    }

    #[test]
    fn headings_in_code_are_code() {
        let text = "````\n```\n# Arguments\n* `a` - x\n````";
        assert_eq!(scan(text), (false, vec![]));
    }

    #[test]
    fn hidden_sections_end_at_a_heading_of_their_level() {
        assert!(!scan("# Panics\nNever.\n## Really\nNever.").0);
        assert!(scan("# Panics\nNever.\n# Returns\nA number.").0);
    }

    #[test]
    fn a_block_comment_loses_its_stars() {
        let text = "\n * Go.\n *\n * # Arguments\n * * `a` - x\n ";
        assert_eq!(scan(text), (true, vec!["a".to_owned()]));
    }
}
