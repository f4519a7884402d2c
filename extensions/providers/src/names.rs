//! Names that an API refuses, and what is sent in their place.

use std::collections::{BTreeMap, BTreeSet};

use tool_schema::names::replacements;

/// What a name may hold beside ASCII letters, digits and `_`.
#[derive(Clone, Copy)]
pub(crate) struct Charset {
    pub(crate) punctuation: &'static str,
    pub(crate) digit_first: bool,
}

/// Declared names that change, each with the name that the model knows.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names(BTreeMap<String, String>);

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
        Self(replacements(
            BTreeSet::from_iter(names),
            |name| charset.sanitize(name),
            |name, attempt| format!("_{:08x}", fnv1a(name).wrapping_add(attempt)),
        ))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn wire_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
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
        let word = |c: char| c.is_alphanumeric() || c == '_';
        let continues = |side: &mut dyn Iterator<Item = char>| match side.next() {
            Some('.') if !dots_join => false,
            Some('.' | '-') => side.next().is_some_and(word),
            next => next.is_some_and(word),
        };
        let mut text = text.to_owned();
        for (name, sent) in &self.0 {
            // A name of bare punctuation would match the prose itself.
            if !name.contains(word) || !text.contains(name) {
                continue;
            }
            let (mut rewritten, mut done) = (String::new(), 0);
            for (start, _) in text.match_indices(name) {
                let end = start + name.len();
                if !continues(&mut text[..start].chars().rev())
                    && !continues(&mut text[end..].chars())
                {
                    rewritten.extend([&text[done..start], sent]);
                    done = end;
                }
            }
            text = rewritten + &text[done..];
        }
        text
    }
}

/// The standard hasher will not do: it may change between releases, and names must not.
fn fnv1a(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
