//! Writes a tree as compact JSON text, with every digit of an integer kept.

use std::fmt::Write;

use serde_json::Value;

use super::tree::Json;
use crate::text::{QUOTED, escape_truncated, quote};

/// The value as compact JSON.
pub fn to_text(value: &Json<'_>) -> String {
    let mut text = String::new();
    write(value, Style::Compact, &mut text);
    text
}

/// The same text for equal values, whatever the order of their keys or the spelling of their numbers.
/// Stored records are found by its hash, so it must never change.
pub fn to_canonical_text(value: &Json<'_>) -> String {
    let mut text = String::new();
    write(value, Style::Canonical, &mut text);
    text
}

/// Applies `rewrite` to each string value in compact JSON text. It works on the text, so that no
/// value is too deep or too odd to be redacted.
pub fn rewrite_strings(mut json: &str, rewrite: &mut impl FnMut(&mut String)) -> String {
    let mut out = String::with_capacity(json.len());
    while let Some(start) = json.find('"') {
        let mut strings = serde_json::Deserializer::from_str(&json[start..]).into_iter::<String>();
        // Only a `RawValue` can hold a string that does not parse, and then the rest is withheld.
        let Some(Ok(mut text)) = strings.next() else {
            return out;
        };
        out.push_str(&json[..start]);
        json = &json[start + strings.byte_offset()..];
        if !json.trim_start().starts_with(':') {
            rewrite(&mut text);
        }
        write_string(&text, &mut out);
    }
    out + json
}

/// Applies `rewrite` to each string value in `values`, however deep.
pub fn rewrite_value_strings<'v>(
    values: impl IntoIterator<Item = &'v mut Value>,
    rewrite: &mut impl FnMut(&mut String),
) {
    let mut waiting: Vec<_> = values.into_iter().collect();
    while let Some(value) = waiting.pop() {
        match value {
            Value::String(text) => rewrite(text),
            Value::Array(items) => waiting.extend(items),
            Value::Object(members) => waiting.extend(members.values_mut()),
            _ => {}
        }
    }
}

/// The caller's value as it was sent, escaped and cut short for a message.
pub(crate) fn show(value: &Json<'_>) -> String {
    let mut shown = String::new();
    write(value, Style::Quoted, &mut shown);
    if value.is_container() {
        escape_truncated(&shown, QUOTED)
    } else {
        shown
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Compact,
    Canonical,
    /// For a message, which stops early because it shows only the start.
    Quoted,
}

fn write(value: &Json<'_>, style: Style, out: &mut String) {
    let string = |text: &str, out: &mut String| match style {
        Style::Quoted => out.push_str(&quote(text)),
        _ => write_string(text, out),
    };
    let is_full = |out: &String| style == Style::Quoted && out.len() > 4 * QUOTED;
    match value {
        Json::Null => out.push_str("null"),
        Json::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Json::Number(number) => match number.exact().filter(|_| style == Style::Canonical) {
            Some(integer) => out.push_str(&integer.to_string()),
            None => out.push_str(&number.to_string()),
        },
        Json::String(text) => string(text, out),
        Json::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                if is_full(out) {
                    return;
                }
                out.push_str(if index == 0 { "" } else { "," });
                write(item, style, out);
            }
            out.push(']');
        }
        Json::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            if style == Style::Canonical {
                members.sort_unstable_by_key(|(key, _)| key);
            }
            out.push('{');
            for (index, (key, value)) in members.into_iter().enumerate() {
                if is_full(out) {
                    return;
                }
                out.push_str(if index == 0 { "" } else { "," });
                string(key, out);
                out.push(':');
                write(value, style, out);
            }
            out.push('}');
        }
    }
}

fn short_escape(character: char) -> Option<char> {
    Some(match character {
        '"' | '\\' => character,
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        _ => return None,
    })
}

fn write_string(text: &str, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        match short_escape(character) {
            Some(escape) => out.extend(['\\', escape]),
            None if character < ' ' => drop(write!(out, "\\u{:04x}", u32::from(character))),
            None => out.push(character),
        }
    }
    out.push('"');
}

/// How many characters this one takes inside a JSON string.
pub(crate) fn width(character: char) -> usize {
    match short_escape(character) {
        Some(_) => 2,
        None if character < ' ' => 6,
        None => 1,
    }
}

/// How many characters `text` takes as a JSON string.
pub(crate) fn quoted_size(text: &str) -> usize {
    2 + text.chars().map(width).sum::<usize>()
}

/// How many characters [`to_text`] would give.
pub(crate) fn size(value: &Json<'_>) -> usize {
    match value {
        Json::String(text) => quoted_size(text),
        Json::Array(items) => items.iter().map(size).sum::<usize>() + items.len().max(1) + 1,
        Json::Object(members) => {
            members
                .iter()
                .map(|(key, value)| quoted_size(key) + 1 + size(value))
                .sum::<usize>()
                + members.len().max(1)
                + 1
        }
        _ => to_text(value).len(),
    }
}
