//! Small pieces of wording that every message shares.

use std::fmt::Write;

use crate::json::Json;

/// The most characters that a message repeats of anything the caller sent.
const QUOTED: usize = 80;
/// The most names that a message lists.
const LISTED: usize = 30;

/// Whether a character can steer a terminal, turn the direction of text, or hide in it. Joiners and
/// variation selectors are let through, since ordinary words and emoji need them.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
        )
}

/// Spells out the characters that could mislead a person who reads a model's text, as when they
/// approve a [`Pending`](crate::Pending) call: control characters other than line feeds and tabs,
/// and those that are invisible or turn the direction of text.
///
/// The spelling is JSON's, so JSON keeps its meaning.
///
/// ```
/// let shown = tool_runtime::escape_hidden("invoice\u{202e}fdp.exe");
/// assert_eq!(shown, r"invoice\u202efdp.exe");
/// ```
pub fn escape_hidden(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) && !matches!(character, '\n' | '\t') {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(shown, "\\u{unit:04x}");
            }
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Cuts `text` at `limit` characters, and escapes whatever could fake a line of our own or hide text.
pub(crate) fn tame(text: &str, limit: usize) -> String {
    let mut tamed = String::new();
    let mut length = 0;
    for character in text.chars() {
        let start = tamed.len();
        if is_hidden(character) {
            tamed.extend(character.escape_default());
        } else {
            tamed.push(character);
        }
        length += tamed[start..].chars().count();
        if length > limit {
            tamed.truncate(start);
            tamed.push('…');
            break;
        }
    }
    tamed
}

/// The caller's text, in quotes.
pub(crate) fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED + 1).collect();
    format!(
        "\"{}\"",
        tame(&start.replace('\\', "\\\\").replace('"', "\\\""), QUOTED)
    )
}

/// The caller's value, as it was sent.
pub(crate) fn show(value: &Json<'_>) -> String {
    fn write(value: &Json<'_>, out: &mut String) {
        let full = |out: &String| out.len() > 4 * QUOTED;
        match value {
            Json::Null => out.push_str("null"),
            Json::Bool(value) => drop(write!(out, "{value}")),
            Json::Number(number) => drop(write!(out, "{number}")),
            Json::String(text) => out.push_str(&quote(text)),
            Json::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    if full(out) {
                        return;
                    }
                    out.push_str(if index == 0 { "" } else { "," });
                    write(item, out);
                }
                out.push(']');
            }
            Json::Object(members) => {
                out.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    if full(out) {
                        return;
                    }
                    let _ = write!(out, "{}{}:", if index == 0 { "" } else { "," }, quote(key));
                    write(value, out);
                }
                out.push('}');
            }
        }
    }
    let mut shown = String::new();
    write(value, &mut shown);
    if value.is_container() {
        tame(&shown, QUOTED)
    } else {
        shown
    }
}

/// `a, b, c`, cut short when there are very many.
pub(crate) fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(LISTED)
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `a, b or c`.
pub(crate) fn either(choices: &[String]) -> String {
    match choices {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}

/// `1 item`, `2 items`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Adds a sentence to `text`, closing the one before it if its author did not.
pub(crate) fn append(text: &mut String, sentence: &str) {
    if !text.is_empty() && !sentence.is_empty() {
        if text.contains('\n') || sentence.contains('\n') {
            text.push('\n');
        } else {
            text.push_str(if text.ends_with(|c: char| c.is_ascii_alphanumeric()) {
                ". "
            } else {
                " "
            });
        }
    }
    text.push_str(sentence);
}

/// Up to three of `names` that are close to `sent`, the closest first. Only ever suggested.
pub(crate) fn nearest<'n>(sent: &str, names: impl IntoIterator<Item = &'n str>) -> Vec<&'n str> {
    let squash = |text: &str| -> String {
        text.chars()
            .take(QUOTED)
            .filter(|c| !matches!(c, '_' | '-' | ' ' | '.'))
            .flat_map(char::to_lowercase)
            .collect()
    };
    let sent = squash(sent);
    let mut scored: Vec<_> = names
        .into_iter()
        .map(|name| {
            let squashed = squash(name);
            let spelling = strsim::normalized_damerau_levenshtein(&sent, &squashed);
            let part = sent.len().min(squashed.len()) >= 3
                && (sent.contains(&squashed) || squashed.contains(&sent));
            (if part { 0.6 + 0.4 * spelling } else { spelling }, name)
        })
        .filter(|(score, _)| *score >= 0.55)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}
