//! Reads a value written in JSON, Python or Gemma's notation, and gives it as JSON text.
//!
//! Values stay text so that a number reaches the runtime with every digit that the model wrote.

use serde_json::Value;
use tool_schema::json::{Json, parse, parse_prefix};

use super::cursor::Cursor;

/// No registry takes arguments that are nested more deeply.
pub(super) const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Notation {
    /// JSON, also with Python's single quotes and constants.
    Json,
    Python,
    /// Keys are bare, and a string stands unescaped between two of this marker.
    Gemma(&'static str),
}

pub(super) fn value(cursor: &mut Cursor<'_>, notation: Notation) -> Option<String> {
    if notation == Notation::Json && matches!(cursor.peek(), Some('{' | '[')) {
        match parse_prefix(cursor.rest(), MAX_DEPTH, false) {
            Ok((_, length)) => return Some(cursor.take(length).to_owned()),
            Err(error) if error.is_cut_off() => return cursor.cut_off(),
            Err(_) => {}
        }
    }
    let mut json = String::new();
    translate(cursor, notation, MAX_DEPTH, &mut json)?;
    Some(json)
}

/// The value that is all of `text`.
pub(super) fn whole(text: &str) -> Option<String> {
    let mut cursor = Cursor::new(text);
    value(&mut cursor, Notation::Json).filter(|_| cursor.peek().is_none())
}

pub(super) fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

/// Joins keys and JSON values into an object.
pub(super) fn object(members: &[(&str, String)]) -> String {
    let member = |(key, value): &(&str, String)| format!("{}:{value}", quote(key));
    let members: Vec<_> = members.iter().map(member).collect();
    format!("{{{}}}", members.join(","))
}

fn translate(
    cursor: &mut Cursor<'_>,
    notation: Notation,
    depth: usize,
    json: &mut String,
) -> Option<()> {
    let (opener, closer) = match cursor.peek()? {
        '{' => ('{', "}"),
        '[' => ('[', "]"),
        '(' if notation == Notation::Python => ('[', ")"),
        _ => return scalar(cursor, notation).map(|scalar| json.push_str(&scalar)),
    };
    let depth = depth.checked_sub(1)?;
    cursor.take(1);
    json.push(opener);
    let (mut separator, mut comma_follows) = ("", false);
    let items = cursor.list(closer, |cursor| {
        json.push_str(std::mem::replace(&mut separator, ","));
        if opener == '{' {
            json.push_str(&quote(&key(cursor, notation)?));
            cursor.expect(":")?;
            json.push(':');
        }
        translate(cursor, notation, depth, json)?;
        comma_follows = cursor.peek() == Some(',');
        Some(())
    })?;
    json.push(if opener == '{' { '}' } else { ']' });
    // `(1)` is an expression, and only `(1,)` is a tuple.
    (closer != ")" || items.len() != 1 || comma_follows).then_some(())
}

fn scalar(cursor: &mut Cursor<'_>, notation: Notation) -> Option<String> {
    if sees_string(cursor, notation) {
        return string(cursor, notation).map(|text| quote(&text));
    }
    let word = cursor.take_while(|next| next.is_ascii_alphanumeric() || "+-.".contains(next));
    let json = match word {
        "True" => "true",
        "False" => "false",
        "None" => "null",
        word => word,
    };
    parse(json, 0).ok().map(|_| json.to_owned())
}

fn key(cursor: &mut Cursor<'_>, notation: Notation) -> Option<String> {
    if matches!(notation, Notation::Gemma(_)) && !sees_string(cursor, notation) {
        let bare = cursor.take_while(|next| !":,{}[]<".contains(next)).trim();
        return (!bare.is_empty()).then(|| bare.to_owned());
    }
    string(cursor, notation)
}

fn sees_string(cursor: &mut Cursor<'_>, notation: Notation) -> bool {
    matches!(cursor.peek(), Some('"' | '\''))
        || matches!(notation, Notation::Gemma(marker) if cursor.sees(marker))
}

/// Reads a string, and gives its text.
pub(super) fn string(cursor: &mut Cursor<'_>, notation: Notation) -> Option<String> {
    match (cursor.peek()?, notation) {
        ('\'', _) | ('"', Notation::Python) => python_string(cursor),
        ('"', _) => match parse_prefix(cursor.rest(), 0, true) {
            Ok((Json::String(text), length)) => {
                cursor.take(length);
                Some(text.into_owned())
            }
            Err(error) if error.is_cut_off() => cursor.cut_off(),
            _ => None,
        },
        (_, Notation::Gemma(marker)) if cursor.eat(marker) => cursor.until(marker).map(Into::into),
        _ => None,
    }
}

fn python_string(cursor: &mut Cursor<'_>) -> Option<String> {
    let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
    let closer = quotes.find(|quote| cursor.eat(quote))?;
    let mut text = String::new();
    while !cursor.eat(closer) {
        match cursor.next_char()? {
            '\\' => python_escape(cursor, &mut text)?,
            plain => text.push(plain),
        }
    }
    Some(text)
}

fn python_escape(cursor: &mut Cursor<'_>, text: &mut String) -> Option<()> {
    let code = match cursor.next_char()? {
        '\n' => return Some(()),
        same @ ('\\' | '\'' | '"') => same.into(),
        'a' => 7,
        'b' => 8,
        't' => 9,
        'n' => 10,
        'v' => 11,
        'f' => 12,
        'r' => 13,
        'x' => hex(cursor, 2)?,
        'U' => hex(cursor, 8)?,
        'u' => match hex(cursor, 4)? {
            // Templates write strings with a JSON encoder, so models have learnt its surrogate pairs.
            high @ 0xD800..0xDC00 if cursor.eat("\\u") => {
                let low = hex(cursor, 4).filter(|low| (0xDC00..0xE000).contains(low))?;
                0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00)
            }
            code => code,
        },
        first @ '0'..='7' => {
            let mut code = first.to_digit(8)?;
            for _ in 0..2 {
                let digit = cursor.attempt(|cursor| cursor.next_char()?.to_digit(8));
                code = digit.map_or(code, |digit| code * 8 + digit);
            }
            code
        }
        // A character's name would need Unicode's tables.
        'N' => return None,
        other => {
            text.push('\\');
            other.into()
        }
    };
    text.push(char::from_u32(code)?);
    Some(())
}

fn hex(cursor: &mut Cursor<'_>, digits: usize) -> Option<u32> {
    (0..digits).try_fold(0, |code, _| {
        Some(code * 16 + cursor.next_char()?.to_digit(16)?)
    })
}
