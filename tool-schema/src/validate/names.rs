//! Declared keys and enum values, found by exact spelling or by the case-and-separator rule.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::json::same;

/// Up to this many names, a scan is quicker than a hash.
const FEW: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Names {
    names: Vec<String>,
    exact: OnceLock<HashMap<String, usize>>,
    /// `None` where two names fold alike. Most tools never need it.
    folded: OnceLock<HashMap<String, Option<usize>>>,
}

impl Names {
    pub(super) fn get(&self, index: usize) -> &str {
        &self.names[index]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    #[inline(always)]
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        if self.names.len() <= FEW {
            return self.names.iter().position(|declared| same(declared, name));
        }
        self.find_hashed(name)
    }

    fn find_hashed(&self, name: &str) -> Option<usize> {
        self.exact
            .get_or_init(|| self.names.iter().cloned().zip(0..).collect())
            .get(name)
            .copied()
    }

    /// The one name that differs from `name` only in ASCII case or in separators between letters.
    pub(super) fn find_folded(&self, name: &str) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let folded = self.folded.get_or_init(|| {
            let mut folded = HashMap::new();
            for (index, name) in self.names.iter().enumerate() {
                folded
                    .entry(fold(name))
                    .and_modify(|found| *found = None)
                    .or_insert(Some(index));
            }
            folded
        });
        *folded.get(&fold(name))?
    }
}

impl<T: Into<String>> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        Self {
            names: names.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// Separators count everywhere but between letters: `-1` is not `1`, and `1-2` is not `12`.
pub(super) fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let mut characters = name.chars().peekable();
    let mut after_letter = false;
    while let Some(character) = characters.next() {
        let between_letters =
            after_letter && characters.peek().is_some_and(|next| next.is_alphabetic());
        if !(between_letters && matches!(character, '_' | '-' | ' ')) {
            folded.push(character.to_ascii_lowercase());
        }
        after_letter = character.is_alphabetic();
    }
    folded
}
