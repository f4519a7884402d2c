//! Names that an API refuses, and what is sent in their place.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use tool_schema::names::replacements;

/// What a name may hold beside ASCII letters, digits and `_`.
#[derive(Clone, Copy)]
pub(crate) struct Charset {
    pub(crate) punctuation: &'static str,
    pub(crate) digit_first: bool,
}

/// Declared names that change, each with the name that the model knows.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names {
    changed: BTreeMap<String, String>,
    /// Finds all of the names in one pass over a text. It is built for the first text.
    searcher: OnceLock<Option<AhoCorasick>>,
}

impl Charset {
    fn sanitize(self, name: &str) -> String {
        let allowed = |c: char| c.is_ascii_alphanumeric() || self.punctuation.contains(c);
        let mut sanitized: String = name
            .chars()
            .map(|c| if allowed(c) { c } else { '_' })
            .collect();
        if !sanitized.starts_with(|c: char| self.digit_first || c == '_' || c.is_ascii_alphabetic())
        {
            sanitized.insert(0, '_');
        }
        sanitized
    }
}

impl Names {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>, charset: Charset) -> Self {
        // The names are sorted so that the order of the tools does not decide who gets a suffix.
        let changed = replacements(
            BTreeSet::from_iter(names),
            |name| charset.sanitize(name),
            |name, attempt| format!("_{:08x}", fnv1a(name).wrapping_add(attempt)),
        );
        Self {
            changed,
            searcher: OnceLock::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }

    pub(crate) fn wire_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.changed.get(name).map_or(name, String::as_str)
    }

    /// Rewrites each whole tool name in prose. `a.b` is not whole in `a.b.c`.
    pub(crate) fn rewrite_tools(&self, text: &str) -> String {
        self.rewrite(text, true)
    }

    /// Rewrites each property name in prose, where a dot separates the names of a path.
    pub(crate) fn rewrite_properties(&self, text: &str) -> String {
        self.rewrite(text, false)
    }

    fn rewrite(&self, text: &str, dots_join: bool) -> String {
        let continues = |side: &mut dyn Iterator<Item = char>| match side.next() {
            Some('.') if !dots_join => false,
            Some('.' | '-') => side.next().is_some_and(is_word),
            next => next.is_some_and(is_word),
        };
        let mut whole: Vec<_> = (self.searcher().into_iter())
            .flat_map(|searcher| searcher.find_overlapping_iter(text))
            .map(|found| found.range())
            .filter(|found| {
                !continues(&mut text[..found.start].chars().rev())
                    && !continues(&mut text[found.end..].chars())
            })
            .collect();
        // Where `a/b` and `a/b/c` are both names, the longer one is meant.
        whole.sort_by_key(|found| (found.start, Reverse(found.end)));
        let (mut rewritten, mut done) = (String::new(), 0);
        for found in whole {
            if found.start >= done {
                rewritten += &text[done..found.start];
                done = found.end;
                rewritten += self.wire_name(&text[found]);
            }
        }
        rewritten + &text[done..]
    }

    fn searcher(&self) -> Option<&AhoCorasick> {
        let build = || {
            // A name of bare punctuation would match the prose itself.
            let names = self.changed.keys().filter(|name| name.contains(is_word));
            names.clone().next()?;
            // This kind is the quickest to build, and most searchers read only a few sentences.
            let kind = Some(AhoCorasickKind::NoncontiguousNFA);
            AhoCorasick::builder().kind(kind).build(names).ok()
        };
        self.searcher.get_or_init(build).as_ref()
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The standard hasher will not do: it may change between releases, and names must not.
fn fnv1a(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
