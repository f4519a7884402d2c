//! Tokenizes text into the terms that are indexed.

use rust_stemmers::{Algorithm, Stemmer};

/// English words that say nothing about a task, sorted for binary search.
const STOP_WORDS: &[&str] = &[
    "a", "about", "also", "am", "an", "and", "any", "are", "as", "at", "be", "been", "but", "by",
    "can", "could", "did", "do", "does", "for", "from", "had", "has", "have", "he", "her", "his",
    "how", "i", "if", "in", "into", "is", "it", "its", "like", "me", "my", "need", "of", "on",
    "or", "our", "please", "s", "she", "should", "so", "some", "that", "the", "their", "them",
    "then", "there", "these", "they", "this", "those", "to", "us", "want", "was", "we", "were",
    "what", "when", "where", "which", "who", "will", "with", "would", "you", "your",
];

/// The kinds of term, each of which is scored separately.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// A stemmed word, so that `orders` matches `order`.
    Stem,
    /// Two stems in a row, which favours a phrase such as `pull request`.
    Bigram,
    /// Part of a word, which matches across compounds, abbreviations and misspellings, in any script.
    NGram,
}

impl Kind {
    pub(super) const ALL: [Self; 3] = [Self::Stem, Self::Bigram, Self::NGram];

    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Stem => 1.0,
            Self::Bigram => 0.25,
            Self::NGram => 0.2,
        }
    }
}

pub(super) struct Terms {
    words: Vec<String>,
    stems: Vec<String>,
}

impl Terms {
    pub(super) fn new(text: &str) -> Self {
        let (words, stemmer) = (words(text), Stemmer::create(Algorithm::English));
        Self {
            stems: words
                .iter()
                .map(|word| stemmer.stem(word).into_owned())
                .collect(),
            words,
        }
    }

    pub(super) fn for_each(&self, kind: Kind, mut visit: impl FnMut(&str)) {
        match kind {
            Kind::Stem => self.stems.iter().for_each(|stem| visit(stem)),
            Kind::Bigram => self
                .stems
                .windows(2)
                .for_each(|pair| visit(&pair.join(" "))),
            Kind::NGram => {
                for word in &self.words {
                    let marked = format!("^{word}$");
                    let ends: Vec<_> = marked
                        .char_indices()
                        .map(|(at, _)| at)
                        .chain([marked.len()])
                        .collect();
                    ends.windows(ends.len().min(5))
                        .for_each(|gram| visit(&marked[gram[0]..gram[gram.len() - 1]]));
                }
            }
        }
    }
}

/// Splits at anything but a letter or digit, and inside `camelCase`. Where a script has no spaces,
/// each character is a word.
fn words(text: &str) -> Vec<String> {
    let unspaced = |c: char| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let mut start = 0;
        for ((_, before), (at, character)) in run.char_indices().zip(run.char_indices().skip(1)) {
            let starts_word = || {
                run[at..]
                    .chars()
                    .skip(1)
                    .take(2)
                    .filter(|c| c.is_lowercase())
                    .count()
                    == 2
            };
            if unspaced(before)
                || unspaced(character)
                || character.is_uppercase() && (before.is_lowercase() || starts_word())
            {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
        }
        words.push(run[start..].to_lowercase());
    }
    words.retain(|word| {
        !word.chars().all(char::is_numeric) && STOP_WORDS.binary_search(&word.as_str()).is_err()
    });
    words
}
