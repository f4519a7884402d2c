//! Keeps a model's or a server's text from steering a terminal.

const LONGEST_LINE: usize = 200;

/// One line, with control characters, and those that turn the direction of text, spelt out.
pub(crate) fn escaped(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// As [`escaped`], and short.
pub(crate) fn line(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => escaped(&text[..end]) + "…",
        None => escaped(text),
    }
}
