//! The JSON parser. It can repair a trailing comma and a raw line break, and never completes cut-off
//! text.

use std::borrow::Cow;
use std::collections::HashSet;

use super::number::Number;
use super::tree::{Json, Members, is_reserved};

/// Up to this many keys, comparing each pair is quicker than hashing.
const FEW_KEYS: usize = 12;

/// The repairs that a lenient parse made.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct SyntaxRepairs {
    pub(crate) trailing_comma: bool,
    pub(crate) raw_newline: bool,
}

#[derive(Debug)]
pub enum ParseError {
    CutOff,
    TooDeep,
    TooLarge,
    SecondValue,
    DuplicateKey(String),
    ReservedKey,
    NumberTooLarge,
    Syntax { at: usize, expected: &'static str },
}

impl ParseError {
    /// Whether the text ended before the value did.
    pub fn is_cut_off(&self) -> bool {
        matches!(self, Self::CutOff)
    }
}

/// Parses one JSON value, nested at most `depth` deep.
pub fn parse(text: &str, depth: usize) -> Parsed<Json<'_>> {
    parse_with(text, depth, false).map(|(value, _)| value)
}

/// Parses the value that `text` starts with, and gives the offset at which it ends. If `lenient`, it
/// takes a trailing comma and a raw line break.
pub fn parse_prefix(text: &str, depth: usize, lenient: bool) -> Parsed<(Json<'_>, usize)> {
    let mut parser = Parser::new(text, lenient);
    Ok((parser.value(depth)?, parser.at))
}

/// As [`parse`]. If `lenient`, it also repairs, and says what.
pub(crate) fn parse_with(
    text: &str,
    depth: usize,
    lenient: bool,
) -> Parsed<(Json<'_>, SyntaxRepairs)> {
    let mut parser = Parser::new(text, lenient);
    let value = parser.value(depth)?;
    match parser.peek() {
        None => Ok((value, parser.repairs)),
        Some(b'{') => Err(ParseError::SecondValue),
        Some(_) => Err(parser.expected("nothing more")),
    }
}

type Parsed<T> = Result<T, ParseError>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    lenient: bool,
    repairs: SyntaxRepairs,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, lenient: bool) -> Self {
        Self {
            text,
            at: 0,
            lenient,
            repairs: SyntaxRepairs::default(),
        }
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte()? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                control => return Some(control),
            }
        }
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == Some(byte) || self.peek() == Some(byte);
        if found {
            self.at += 1;
        }
        found
    }

    fn expected(&self, expected: &'static str) -> ParseError {
        if self.at >= self.text.len() {
            ParseError::CutOff
        } else {
            ParseError::Syntax {
                at: self.at,
                expected,
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Parsed<Json<'a>> {
        match self.peek() {
            Some(b'"') => self.string().map(Json::String),
            Some(b'{' | b'[') if depth == 0 => Err(ParseError::TooDeep),
            Some(b'{') => self.object(depth - 1).map(Json::Object),
            Some(b'[') => self.array(depth - 1).map(Json::Array),
            Some(b'-' | b'0'..=b'9') => self.number().map(Json::Number),
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Parsed<Json<'a>> {
        let (word, value) = match self.byte() {
            Some(b't') => ("true", Json::Bool(true)),
            Some(b'f') => ("false", Json::Bool(false)),
            _ => ("null", Json::Null),
        };
        let rest = &self.text[self.at..];
        if rest.starts_with(word) {
            self.at += word.len();
            Ok(value)
        } else if word.starts_with(rest) {
            Err(ParseError::CutOff)
        } else {
            Err(self.expected(
                "a string in double quotes, a number, true, false, null, a list or an object",
            ))
        }
    }

    fn number(&mut self) -> Parsed<Number> {
        let rest = &self.text[self.at..];
        match Number::scan(rest) {
            Ok((_, length)) if rest[length..].starts_with(|c: char| c.is_ascii_digit()) => {
                Err(self.expected("a number with no leading zero"))
            }
            Ok((number, length)) => {
                self.at += length;
                Ok(number.ok_or(ParseError::NumberTooLarge)?)
            }
            Err(offset) => {
                self.at += offset;
                Err(self.expected("a digit"))
            }
        }
    }

    /// Steps over what follows an item, and says whether another item comes.
    #[inline(always)]
    fn more(&mut self, close: u8, expected: &'static str) -> Parsed<bool> {
        let end = self.at;
        if self.eat(b',') {
            if self.peek() != Some(close) {
                return Ok(true);
            } else if !self.lenient {
                return Err(self.expected("another item after the comma, or no comma"));
            }
            self.repairs.trailing_comma = true;
        }
        if self.eat(close) {
            return Ok(false);
        }
        // Text right after a closing quote most often means that the quote should have been escaped.
        let in_string = self.at == end && self.text[..end].ends_with('"');
        Err(self.expected(if in_string {
            "a comma or a closing bracket; inside a string, write a quote as \\\""
        } else {
            expected
        }))
    }

    fn array(&mut self, depth: usize) -> Parsed<Vec<Json<'a>>> {
        self.at += 1;
        let mut items = Vec::new();
        let mut more = !self.eat(b']');
        while more {
            items.push(self.value(depth)?);
            more = self.more(b']', "a comma or ]")?;
        }
        Ok(items)
    }

    fn object(&mut self, depth: usize) -> Parsed<Members<'a>> {
        self.at += 1;
        let mut more = !self.eat(b'}');
        let mut members = Members::with_capacity(if more { 4 } else { 0 });
        while more {
            if self.peek() != Some(b'"') {
                return Err(self.expected("a key in double quotes"));
            }
            let key = self.string()?;
            if is_reserved(&key) {
                return Err(ParseError::ReservedKey);
            }
            if !self.eat(b':') {
                return Err(self.expected("a colon"));
            }
            members.push((key, self.value(depth)?));
            more = self.more(b'}', "a comma or }")?;
        }
        if let Some(key) = repeated_key(&members) {
            return Err(ParseError::DuplicateKey(key.to_owned()));
        }
        Ok(members)
    }

    #[inline(always)]
    fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let start = self.at + 1;
        let end = plain_end(self.text.as_bytes(), start);
        if self.text.as_bytes().get(end) != Some(&b'"') {
            self.at = start;
            return self.escaped_string().map(Cow::Owned);
        }
        self.at = end + 1;
        Ok(self.text[start..end].into())
    }

    fn escaped_string(&mut self) -> Parsed<String> {
        let mut unescaped = String::new();
        let mut start = self.at;
        loop {
            self.at = plain_end(self.text.as_bytes(), self.at);
            let plain = &self.text[start..self.at];
            match self.byte() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(unescaped + plain);
                }
                Some(b'\\') => {
                    unescaped.push_str(plain);
                    unescaped.push(self.escape()?);
                    start = self.at;
                }
                Some(b'\n' | b'\r' | b'\t') if self.lenient => {
                    self.repairs.raw_newline = true;
                    self.at += 1;
                }
                _ => {
                    return Err(
                        self.expected("an escape such as \\n in place of a control character")
                    );
                }
            }
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        self.at += 1;
        let character = match self.byte() {
            Some(byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.code_point(),
            _ => return Err(self.expected("a JSON escape; write a backslash as \\\\")),
        };
        self.at += 1;
        Ok(character)
    }

    fn code_point(&mut self) -> Parsed<char> {
        let first = self.code_unit()?;
        let mut second = 0;
        if (0xD800..0xDC00).contains(&first) && self.byte() == Some(b'\\') {
            self.at += 1;
            second = self.code_unit()?;
        }
        let decoded = char::decode_utf16([first, second])
            .next()
            .and_then(Result::ok);
        decoded.ok_or_else(|| self.expected("both halves of a surrogate pair"))
    }

    /// Reads `uXXXX`.
    fn code_unit(&mut self) -> Parsed<u16> {
        if self.byte() != Some(b'u') {
            return Err(self.expected("both halves of a surrogate pair"));
        }
        let mut unit = 0;
        for _ in 0..4 {
            self.at += 1;
            let digit = self.byte().and_then(|byte| char::from(byte).to_digit(16));
            unit =
                unit * 16 + digit.ok_or_else(|| self.expected("four hexadecimal digits"))? as u16;
        }
        self.at += 1;
        Ok(unit)
    }
}

/// Where the next quote, backslash or control character is, or else the end. It reads eight at a time.
fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    // Sets the top bit of the first byte that is below `limit`, and of no ASCII byte before it.
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH * u64::from(limit));
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        // Flipping one bit puts the quote next to the control characters, and keeps them there.
        let quote_or_control = below(word ^ (EACH * 2), (b'"' ^ 2) + 1);
        let backslash = below(word ^ (EACH * u64::from(b'\\')), 1);
        let stops = (quote_or_control | backslash) & !word & (EACH << 7);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while bytes
        .get(at)
        .is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' '))
    {
        at += 1;
    }
    at
}

fn repeated_key<'m>(members: &'m Members<'_>) -> Option<&'m str> {
    let mut keys = members.iter().map(|(key, _)| &**key);
    if members.len() <= FEW_KEYS {
        let seen_before =
            |(index, key): &(usize, &str)| members[..*index].iter().any(|(other, _)| other == key);
        keys.enumerate().find(seen_before).map(|(_, key)| key)
    } else {
        let mut seen = HashSet::with_capacity(members.len());
        keys.find(|key| !seen.insert(*key))
    }
}
