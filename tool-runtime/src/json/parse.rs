//! Text to tree. It forgives the two slips that have one reading, and never completes anything.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Json, Members, Number, is_reserved};

/// Up to this many keys, comparing each pair is quicker than hashing.
const FEW_KEYS: usize = 12;

#[derive(Debug)]
pub(crate) struct Parsed<'a> {
    pub(crate) value: Json<'a>,
    pub(crate) trailing_comma: bool,
    pub(crate) raw_newline: bool,
}

#[derive(Debug)]
pub(crate) enum Malformed {
    CutOff,
    TooDeep,
    TooLarge,
    SecondValue,
    DuplicateKey(String),
    ReservedKey,
    NumberTooLarge,
    Syntax { at: usize, expected: &'static str },
}

/// Parses one JSON value, nested at most `depth` deep.
pub(crate) fn parse(text: &str, depth: usize, forgive: bool) -> Result<Parsed<'_>, Malformed> {
    let mut parser = Parser {
        text,
        at: 0,
        forgive,
        trailing_comma: false,
        raw_newline: false,
    };
    let value = parser.value(depth)?;
    match parser.peek() {
        None => Ok(Parsed {
            value,
            trailing_comma: parser.trailing_comma,
            raw_newline: parser.raw_newline,
        }),
        Some(b'{') => Err(Malformed::SecondValue),
        Some(_) => Err(parser.expected("nothing more")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    forgive: bool,
    trailing_comma: bool,
    raw_newline: bool,
}

impl<'a> Parser<'a> {
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\n' | b'\t' | b'\r') = self.byte() {
            self.at += 1;
        }
        self.byte()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[cold]
    fn expected(&self, expected: &'static str) -> Malformed {
        if self.at >= self.text.len() {
            Malformed::CutOff
        } else {
            Malformed::Syntax {
                at: self.at,
                expected,
            }
        }
    }

    // These are forced inline: passing each small result through memory cost more than parsing it.
    #[inline(always)]
    fn value(&mut self, depth: usize) -> Result<Json<'a>, Malformed> {
        match self.peek() {
            Some(b'"') => self.string().map(Json::String),
            Some(b'{' | b'[') if depth == 0 => Err(Malformed::TooDeep),
            Some(b'{') => self.object(depth - 1).map(Json::Object),
            Some(b'[') => self.array(depth - 1).map(Json::Array),
            Some(b'-' | b'0'..=b'9') => self.number().map(Json::Number),
            Some(b't') => self.word("true", Json::Bool(true)),
            Some(b'f') => self.word("false", Json::Bool(false)),
            _ => self.word("null", Json::Null),
        }
    }

    #[inline(never)]
    fn word(&mut self, word: &str, value: Json<'a>) -> Result<Json<'a>, Malformed> {
        let rest = &self.text[self.at..];
        if rest.starts_with(word) {
            self.at += word.len();
            Ok(value)
        } else if word.starts_with(rest) {
            Err(Malformed::CutOff)
        } else {
            Err(self.expected(
                "a string in double quotes, a number, true, false, null, a list or an object",
            ))
        }
    }

    fn number(&mut self) -> Result<Number, Malformed> {
        match Number::scan(&self.text[self.at..]) {
            Ok((_, length))
                if self.text[self.at + length..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Err(self.expected("a number with no leading zero"))
            }
            Ok((number, length)) => {
                self.at += length;
                number.ok_or(Malformed::NumberTooLarge)
            }
            Err(offset) => {
                self.at += offset;
                Err(self.expected("a digit"))
            }
        }
    }

    /// Steps over what follows an item, and says whether another item comes.
    #[inline(always)]
    fn more(&mut self, close: u8, expected: &'static str) -> Result<bool, Malformed> {
        let end = self.at;
        if self.eat(close) {
            Ok(false)
        } else if !self.eat(b',') {
            // Text hard against a closing quote is most often the rest of the string.
            let in_string = self.at == end && self.text[..end].ends_with('"');
            Err(self.expected(if in_string {
                "a comma or a closing bracket; inside a string, write a quote as \\\""
            } else {
                expected
            }))
        } else if self.peek() != Some(close) {
            Ok(true)
        } else if self.forgive {
            self.at += 1;
            self.trailing_comma = true;
            Ok(false)
        } else {
            Err(self.expected("another item after the comma, or no comma"))
        }
    }

    #[inline(never)]
    fn array(&mut self, depth: usize) -> Result<Vec<Json<'a>>, Malformed> {
        self.at += 1;
        let mut items = Vec::new();
        let mut more = !self.eat(b']');
        while more {
            items.push(self.value(depth)?);
            more = self.more(b']', "a comma or ]")?;
        }
        Ok(items)
    }

    #[inline(never)]
    fn object(&mut self, depth: usize) -> Result<Members<'a>, Malformed> {
        self.at += 1;
        let mut members = Members::new();
        let mut more = !self.eat(b'}');
        while more {
            if self.peek() != Some(b'"') {
                return Err(self.expected("a key in double quotes"));
            }
            let key = self.string()?;
            if is_reserved(&key) {
                return Err(Malformed::ReservedKey);
            }
            if !self.eat(b':') {
                return Err(self.expected("a colon"));
            }
            members.push((key, self.value(depth)?));
            more = self.more(b'}', "a comma or }")?;
        }
        match repeated_key(&members) {
            Some(key) => Err(Malformed::DuplicateKey(key.to_owned())),
            None => Ok(members),
        }
    }

    #[inline(always)]
    fn string(&mut self) -> Result<Cow<'a, str>, Malformed> {
        self.at += 1;
        let rest = &self.text[self.at..];
        let length = plain_length(rest.as_bytes());
        if rest.as_bytes().get(length) != Some(&b'"') {
            return self.escaped_string();
        }
        self.at += length + 1;
        Ok(rest[..length].into())
    }

    #[inline(never)]
    fn escaped_string(&mut self) -> Result<Cow<'a, str>, Malformed> {
        let mut unescaped = String::new();
        let mut start = self.at;
        loop {
            self.at += plain_length(&self.text.as_bytes()[self.at..]);
            let plain = &self.text[start..self.at];
            match self.byte() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(if unescaped.is_empty() {
                        plain.into()
                    } else {
                        (unescaped + plain).into()
                    });
                }
                Some(b'\\') => {
                    unescaped.push_str(plain);
                    unescaped.push(self.escape()?);
                    start = self.at;
                }
                Some(b'\n' | b'\r' | b'\t') if self.forgive => {
                    self.raw_newline = true;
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

    fn escape(&mut self) -> Result<char, Malformed> {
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

    fn code_point(&mut self) -> Result<char, Malformed> {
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
    fn code_unit(&mut self) -> Result<u16, Malformed> {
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

/// How many bytes come before a quote, a backslash or a control character. It reads eight at a time.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below =
        |word: u64, limit: u8| word.wrapping_sub(EACH * u64::from(limit)) & !word & (EACH << 7);
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let equal = |byte: u8| below(word ^ (EACH * u64::from(byte)), 1);
        let stops = equal(b'"') | equal(b'\\') | below(word, b' ');
        if stops != 0 {
            return 8 * index + stops.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len()
        + rest
            .iter()
            .take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' '))
            .count()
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
