//! Escaping, and the small pieces of wording that messages share.

use std::fmt::Write;

/// The most characters that a message repeats of anything the caller sent.
pub(crate) const QUOTED: usize = 80;
/// The most names that a message lists.
const LISTED: usize = 30;

/// What follows an MCP result that is sent as an error because it lacks its `structuredContent`.
pub const TEXT_ONLY: &str = "The call itself succeeded. It is marked as an error only because its result, \
    above, does not fit the tool's output schema. Use it as it is, and do not repeat a change.";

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

/// Spells out hidden characters as JSON does, except for line feeds and tabs.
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

/// As [`escape_hidden`], for text that must not start a line of its own.
pub fn escape_line(text: &str) -> String {
    escape_hidden(text).replace('\n', "\\n")
}

/// As [`escape_line`], for text that must not start a column of its own either.
pub fn escape_cell(text: &str) -> String {
    escape_line(text).replace('\t', "\\t")
}

/// Spells out one character of whatever a CI runner would take for a command: GitHub's `::name::` at
/// the start of a line, and `##[`, `##vso[` or `##teamcity[` anywhere. JSON keeps its meaning.
pub fn escape_commands(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut rest = line.trim_start();
        // Our own colours are dropped on the way to a log, so they hide nothing.
        while let Some((_, after)) = rest
            .strip_prefix("\u{1b}[")
            .and_then(|it| it.split_once('m'))
        {
            rest = after.trim_start();
        }
        match rest.strip_prefix("::").filter(|name| name.contains("::")) {
            Some(name) => shown.extend([&line[..line.len() - rest.len()], ":\\u003a", name]),
            None => shown.push_str(line),
        }
    }
    ["[", "vso[", "teamcity["].iter().fold(shown, |shown, tag| {
        shown.replace(&format!("##{tag}"), &format!("#\\u0023{tag}"))
    })
}

/// Cuts `text` at `limit` characters, and escapes whatever could fake a line of our own or hide text.
pub fn escape_truncated(text: &str, limit: usize) -> String {
    let mut escaped = String::new();
    let mut length = 0;
    for character in text.chars() {
        let start = escaped.len();
        if is_hidden(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
        length += escaped[start..].chars().count();
        if length > limit {
            escaped.truncate(start);
            escaped.push('…');
            break;
        }
    }
    escaped
}

/// Cuts `text` at `limit` characters, and marks the cut.
pub fn truncate(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The dotted path of the field `name` in the object at `path`, which is empty at the top level.
pub fn join_path(path: &str, name: &str) -> String {
    if path.is_empty() {
        name.to_owned()
    } else {
        format!("{path}.{name}")
    }
}

/// The caller's text, in quotes.
pub fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED + 1).collect();
    format!(
        "\"{}\"",
        escape_truncated(&start.replace('\\', "\\\\").replace('"', "\\\""), QUOTED)
    )
}

/// Base64 in the standard alphabet, padded and on one line, from any of its usual spellings.
pub fn standard_base64(text: String) -> Option<String> {
    let mut bytes = text.into_bytes();
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    while bytes.pop_if(|byte| *byte == b'=').is_some() {}
    for byte in &mut bytes {
        match *byte {
            b'-' => *byte = b'+',
            b'_' => *byte = b'/',
            b'+' | b'/' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {}
            _ => return None,
        }
    }
    // One character holds less than a byte.
    if bytes.len() % 4 == 1 {
        return None;
    }
    bytes.resize(bytes.len().next_multiple_of(4), b'=');
    String::from_utf8(bytes).ok()
}

/// `a, b, c`, cut short when there are very many.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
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
pub fn either(choices: &[String]) -> String {
    match choices {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}

/// `1 item`, `2 items`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Adds a sentence to `text`, closing the one before it if its author did not.
pub fn append(text: &mut String, sentence: &str) {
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

/// As [`append`], for prose that somebody else wrote: it may hold the sentence already, end in white
/// space, or be in any script.
pub fn append_once(text: &mut String, sentence: &str) {
    if text.contains(sentence) {
        return;
    }
    text.truncate(text.trim_end().len());
    text.push_str(match text.chars().last() {
        None => "",
        Some(_) if text.contains('\n') => "\n",
        Some(last) if last.is_alphanumeric() => ". ",
        Some(_) => " ",
    });
    text.push_str(sentence);
}

/// Up to three of `names` that are close to `sent`, the closest first, to be suggested.
pub fn nearest<'n>(sent: &str, names: impl IntoIterator<Item = &'n str>) -> Vec<&'n str> {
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
