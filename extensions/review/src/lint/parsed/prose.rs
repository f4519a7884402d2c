//! Splits a description into words, and searches it for phrases.

/// Common words that occur in English and not in other European languages.
const ENGLISH: &str = "the of and for with from by this that it when or its to";
/// Common words that occur in other European languages and not in English.
const FOREIGN: &str = "der das und ein eine einen eines nach für mit von den le la les une des du \
    et pour el los las una del por para de il di che um uma het een van";
const STOP_WORDS: &str = "a an the of and or for with from by this that it its to in on at as is are be \
    tool function some any all given specific specified particular new thing stuff data info information detail";

pub(in crate::lint) struct Prose {
    pub(in crate::lint) words: Vec<String>,
    /// The words between single spaces, so that a phrase matches only whole words.
    spaced: String,
    pub(in crate::lint) is_english: bool,
}

impl Prose {
    pub(in crate::lint) fn new(text: &str) -> Self {
        let words: Vec<_> = split_words(text).map(str::to_lowercase).collect();
        let count = |list| words.iter().filter(|word| in_list(word, list)).count();
        let accented = words.iter().filter(|word| !word.is_ascii()).count();
        Self {
            is_english: !words.is_empty() && count(FOREIGN) + accented <= count(ENGLISH),
            spaced: format!(" {} ", words.join(" ")),
            words,
        }
    }

    /// Whether it has one of the phrases between `|`. A final `*` stands for any ending.
    pub(in crate::lint) fn has_any(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| {
            self.spaced.contains(&match phrase.strip_suffix('*') {
                Some(start) => format!(" {start}"),
                None => format!(" {phrase} "),
            })
        })
    }

    /// Whether it has none of the phrases. They are English, so this is false for other languages.
    pub(in crate::lint) fn lacks(&self, phrases: &str) -> bool {
        self.is_english && !self.has_any(phrases)
    }

    /// The words that carry meaning, in the singular.
    pub(in crate::lint) fn content(&self) -> impl Iterator<Item = String> {
        let words = self.words.iter().map(|word| singular(word));
        words.filter(|word| !in_list(word, STOP_WORDS))
    }
}

pub(super) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty())
}

/// Whether `word` is in a list with spaces between its words.
pub(in crate::lint) fn in_list(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// The singular of a noun. It also takes the `s` off a verb.
pub(in crate::lint) fn singular(word: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    if let Some(stem) = word.strip_suffix("ies") {
        format!("{stem}y")
    } else if ends(&["ches", "shes", "sses", "xes"]) || word == "does" {
        word[..word.len() - 2].to_owned()
    } else if word.len() > 2 && word.ends_with('s') && !ends(&["ss", "us", "is"]) {
        word[..word.len() - 1].to_owned()
    } else {
        word.to_owned()
    }
}

/// Each run of the characters that a tool's name may have, paired with the run before it.
pub(in crate::lint) fn identifiers(text: &str) -> impl Iterator<Item = (&str, &str)> {
    (text.split(|letter: char| !letter.is_alphanumeric() && !"_.-/".contains(letter)))
        .map(|word| word.trim_matches(['.', '-']))
        .filter(|word| !word.is_empty())
        .scan("", |before, word| {
            Some((std::mem::replace(before, word), word))
        })
}
