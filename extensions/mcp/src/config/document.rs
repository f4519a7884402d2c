//! JSON with comments, and errors that point into it.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, parse_to_ast};

use super::error::ConfigError;

pub(super) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Document<'a> {
    pub(super) fn new(path: &'a Path, text: &'a str) -> Self {
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Self {
            path,
            text,
            line_ends,
        }
    }

    pub(super) fn parse(&self) -> Result<Value<'a>, ConfigError> {
        // Each of these would read a slip as some other value: `"a" "b"` as two words, `\U` as `U`.
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_extended_string_escapes: false,
            allow_hexadecimal_numbers: false,
            ..ParseOptions::default()
        };
        let parsed = parse_to_ast(self.text, &CollectOptions::default(), &options);
        let value = parsed.map_err(|error| self.syntax_error(&error))?.value;
        value.ok_or_else(|| ConfigError::new(self.path, "it is empty"))
    }

    fn syntax_error(&self, error: &ParseError) -> ConfigError {
        let rest = self.text.get(error.range().start..).unwrap_or_default();
        let line = rest.lines().next().unwrap_or_default();
        let hint = match error.kind() {
            ParseErrorKind::String(
                ParseStringErrorKind::InvalidEscape | ParseStringErrorKind::ExpectedFourHexDigits,
            ) => "; write each backslash twice",
            ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => {
                "; what opens here is never closed, so the file may be cut off"
            }
            ParseErrorKind::MultipleRootJsonValues => "; the whole file must be one { ... }",
            _ if line.contains(['“', '”', '‘', '’']) => {
                "; write straight quotes for the curly ones"
            }
            _ if line.starts_with('#') => "; a comment starts with //",
            _ if line.starts_with("```") => "; remove the Markdown fence",
            _ => "",
        };
        let (line, column) = (error.line_display(), error.column_display());
        let cause = format!(
            "line {line}, column {column}: it is not valid JSON: {}{hint}",
            error.kind()
        );
        ConfigError::new(self.path, cause)
    }

    pub(super) fn error(&self, at: &impl Ranged, cause: impl Display) -> ConfigError {
        let line = self.line_ends.partition_point(|end| *end < at.start()) + 1;
        ConfigError::new(self.path, format!("line {line}: {cause}"))
    }

    /// The members of the object under `key`. Null has none.
    pub(super) fn members<'v>(
        &self,
        key: &str,
        value: &'v Value<'a>,
    ) -> Result<&'v [ObjectProp<'a>], ConfigError> {
        let members = match value {
            Value::Object(object) => object.properties.as_slice(),
            Value::NullKeyword(_) => &[],
            _ => return Err(self.error(value, format!("`{key}` must be an object, in {{ }}"))),
        };
        let mut seen = HashSet::new();
        // A key that stands for a comment may well be repeated.
        let mut named = members.iter().filter(|it| !is_comment(it));
        match named.find(|it| !seen.insert(it.name.as_str())) {
            Some(again) => {
                let name = again.name.as_str();
                Err(self.error(
                    again,
                    format!("`{name}` is given twice; remove or rename one"),
                ))
            }
            None => Ok(members),
        }
    }

    /// A string, or a number or a boolean as it is written.
    pub(super) fn string(&self, key: &str, value: &Value<'_>) -> Result<String, ConfigError> {
        match value {
            Value::StringLit(text) => Ok(text.value.to_string()),
            Value::NumberLit(number) => Ok(number.value.to_owned()),
            Value::BooleanLit(boolean) => Ok(boolean.value.to_string()),
            _ => Err(self.error(value, format!("`{key}` must be a string"))),
        }
    }

    pub(super) fn boolean(&self, key: &str, value: &Value<'_>) -> Result<bool, ConfigError> {
        let parsed = self.string(key, value).ok().and_then(|it| it.parse().ok());
        parsed.ok_or_else(|| self.error(value, format!("`{key}` must be true or false")))
    }
}

/// Where a program takes no comments, people write one as a key.
pub(super) fn is_comment(member: &ObjectProp<'_>) -> bool {
    let key = member.name.as_str();
    let is_marked = key.starts_with("//") || key.starts_with("_comment") || key == "$comment";
    is_marked && member.value.as_object().is_none() || key == "//"
}

/// The value under `key`, unless it is null.
pub(super) fn get<'v, 'a>(members: &'v [ObjectProp<'a>], key: &str) -> Option<&'v Value<'a>> {
    let member = members.iter().find(|it| it.name.as_str() == key)?;
    member
        .value
        .as_null_keyword()
        .is_none()
        .then_some(&member.value)
}
