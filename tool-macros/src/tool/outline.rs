//! A simple scan of a doc comment, for the mistakes that can be compile errors.
//!
//! The runtime parses the Markdown properly and checks it again when the registry is built. So this
//! scan may miss a mistake, but must never report a false one. `tests/tests/macros/doc_spellings.rs`
//! includes this file to compare the two, which is why it imports nothing.

/// What a doc comment holds.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) has_description: bool,
    pub(super) arguments: Vec<Item>,
    /// Whether it has Markdown that only the runtime can read, which may hold either of those.
    pub(super) incomplete: bool,
}

/// An item under `# Arguments`.
pub(super) struct Item {
    pub(super) name: String,
    /// The index of the attribute that it is in.
    pub(super) attribute: usize,
    /// Whether it is an error if no parameter has this name.
    pub(super) must_match: bool,
}

impl Outline {
    /// Scans the values of an item's `#[doc]` attributes.
    pub(super) fn of(attributes: &[String]) -> Self {
        let lines: Vec<_> = attributes
            .iter()
            .map(|it| lines_without_stars(it))
            .collect();
        let filled = lines.iter().flatten().filter(|it| !it.trim().is_empty());
        let mut scan = Scan {
            margin: filled.map(|line| indentation(line)).min().unwrap_or(0),
            ..Scan::default()
        };
        for (attribute, lines) in lines.iter().enumerate() {
            lines.iter().for_each(|line| scan.line(line, attribute));
        }
        scan.outline.incomplete |= scan.fence.is_some();
        scan.outline
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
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
struct Scan {
    outline: Outline,
    /// The indentation that all lines share.
    margin: usize,
    /// The backticks or tildes that opened the current code block.
    fence: Option<String>,
    /// The section that is left out of the description, with its heading's level.
    hidden: Option<(usize, Section)>,
    /// The column of the last item's text. A line that starts there or later belongs to that item.
    item_column: Option<usize>,
    /// How far the section's first item is indented.
    first_item: Option<usize>,
}

#[derive(Clone, Copy)]
enum Section {
    Arguments { must_match: bool },
    Other,
}

impl Scan {
    fn line(&mut self, line: &str, attribute: usize) {
        let text = line.trim();
        if let Some(fence) = &self.fence {
            if text.starts_with(fence) && text.trim_matches(['`', '~']).is_empty() {
                self.fence = None;
            }
        } else if let Some((marks, language)) = fence(text) {
            self.fence = Some(marks.to_owned());
            let shown = !matches!(self.hidden, Some((_, Section::Other)));
            self.outline.has_description |= shown && !is_rust(language);
        } else if let Some((level, title)) = heading(text) {
            // An indented heading may be code, or part of a list item.
            self.outline.incomplete |= indentation(line) > self.margin;
            self.heading(level, title);
        } else if text.starts_with('=') || text.starts_with("--") || text == "-" {
            // This may be an underlined (setext) heading, which only the runtime parses.
            self.hidden = None;
            self.outline.incomplete = true;
        } else if let Some((_, Section::Arguments { must_match })) = self.hidden {
            self.item(line, attribute, must_match);
        } else {
            self.outline.has_description |= self.hidden.is_none() && !text.is_empty();
        }
        // An HTML block or a comment may hide the lines that follow.
        self.outline.incomplete |= self.fence.is_none() && text.starts_with('<');
    }

    fn heading(&mut self, level: usize, title: &str) {
        if let Some((outer, section)) = &mut self.hidden
            && level > *outer
        {
            self.outline.incomplete = true;
            *section = Section::Other;
            return;
        }
        let title = title.to_lowercase();
        // A stray item under the other spellings compiles in 0.1.0, and so must go on compiling.
        let must_match = title.trim_matches('*').trim_end_matches(':') == "arguments";
        (self.item_column, self.first_item) = (None, None);
        self.hidden = match undecorated(&title) {
            "arguments" => Some((level, Section::Arguments { must_match })),
            "panics" | "implementation" => Some((level, Section::Other)),
            other => {
                // A link, an entity or an HTML comment may still render as one of those.
                self.outline.incomplete |= other.contains(['*', '_', '[', '&', '<', '\\']);
                None
            }
        };
    }

    fn item(&mut self, line: &str, attribute: usize, must_match: bool) {
        let text = line.trim();
        let nested = self.item_column.is_some_and(|it| indentation(line) >= it);
        if nested || text.is_empty() {
            return;
        }
        let Some(item) = list_item(line.trim_start()) else {
            // Prose beside the list stays in the description, unless it only introduces the list.
            self.outline.has_description |= !text.ends_with(':');
            self.item_column = None;
            return;
        };
        self.item_column = Some(line.len() - item.len());
        // An item that is indented further was meant as nested, though Markdown may not read it so.
        let first = *self.first_item.get_or_insert(indentation(line));
        let must_match = must_match && indentation(line) < first + 2;
        match item_name(item) {
            Some(name) => self.outline.arguments.push(Item {
                name: name.to_owned(),
                attribute,
                must_match,
            }),
            None => self.outline.incomplete = true,
        }
    }
}

/// A heading's title without its emphasis and its colons, as the runtime reads it.
fn undecorated(title: &str) -> &str {
    let title = title.trim_end_matches([':', '：']);
    let inside = |mark| title.strip_prefix(mark)?.strip_suffix(mark);
    // The runtime takes `__name__` for an identifier.
    let emphasized = inside('*').or(inside('_').filter(|it| !it.starts_with('_')));
    emphasized.map_or(title, undecorated)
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
    if !(1..=6).contains(&level) || !title.is_empty() && !title.starts_with([' ', '\t']) {
        return None;
    }
    let unclosed = title.trim_end_matches('#').strip_suffix([' ', '\t']);
    Some((level, unclosed.unwrap_or(title).trim()))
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
    // Underscores on both sides may be emphasis.
    let emphasized = !item.starts_with('`') && name.starts_with('_') && name.ends_with('_');
    (separated && !emphasized && !name.is_empty() && name.chars().all(plain)).then_some(name)
}
