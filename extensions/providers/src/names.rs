//! Names that an API refuses, and what is sent in their place.

use std::collections::{BTreeMap, BTreeSet};

const LONGEST: usize = 64;

/// What a name may hold beside ASCII letters, digits and `_`.
#[derive(Clone, Copy)]
pub(crate) struct Alphabet {
    pub(crate) punctuation: &'static str,
    pub(crate) digit_first: bool,
}

/// Declared names that change, each with the name that the model knows.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names(BTreeMap<String, String>);

impl Alphabet {
    fn spell(self, name: &str) -> String {
        let allowed = |c: char| c.is_ascii_alphanumeric() || self.punctuation.contains(c);
        let mut spelt: String = name
            .chars()
            .map(|c| if allowed(c) { c } else { '_' })
            .collect();
        if !spelt.starts_with(|c: char| self.digit_first || c == '_' || c.is_ascii_alphabetic()) {
            spelt.insert(0, '_');
        }
        spelt
    }
}

impl Names {
    /// A name that is already good keeps itself, so a new name never hides a declared one.
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>, alphabet: Alphabet) -> Self {
        let (mut taken, refused): (BTreeSet<String>, BTreeSet<String>) = names
            .map(str::to_owned)
            .partition(|name| name.len() <= LONGEST && alphabet.spell(name) == *name);
        let mut changed = BTreeMap::new();
        for name in refused {
            let plain = alphabet.spell(&name);
            let (mut spelt, mut mark) = (plain.clone(), fingerprint(&name));
            while spelt.len() > LONGEST || !taken.insert(spelt.clone()) {
                spelt = format!("{plain:.keep$}_{mark:08x}", keep = LONGEST - 9);
                mark = mark.wrapping_add(1);
            }
            changed.insert(name, spelt);
        }
        Self(changed)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn sent<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    /// Rewrites each whole tool name in prose. `a.b` is not whole in `a.b.c`.
    pub(crate) fn respell_tools(&self, text: &str) -> String {
        self.respell(text, true)
    }

    /// Rewrites each property name in prose, where a dot separates the names of a path.
    pub(crate) fn respell_properties(&self, text: &str) -> String {
        self.respell(text, false)
    }

    fn respell(&self, text: &str, dots_join: bool) -> String {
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
            let (mut respelt, mut done) = (String::new(), 0);
            for (start, _) in text.match_indices(name) {
                let end = start + name.len();
                if !continues(&mut text[..start].chars().rev())
                    && !continues(&mut text[end..].chars())
                {
                    respelt.extend([&text[done..start], sent]);
                    done = end;
                }
            }
            text = respelt + &text[done..];
        }
        text
    }
}

/// FNV-1a. The standard hasher may change between releases, and names must not.
fn fingerprint(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
