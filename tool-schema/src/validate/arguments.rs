//! Parses a call's arguments into one object, within the limits, and repairs the text around it.

use serde_json::Value;

use super::report::{Fix, Report};
use super::settings::Settings;
use crate::json::{ByteBudget, Json, ParseError, PathRef, parse_with, show};
use crate::text::quote;

/// How many times the arguments may have been encoded as a JSON string.
const MAX_ENCODINGS: usize = 3;

/// A call's arguments as they were sent.
#[derive(Debug, Clone, Copy)]
pub enum RawArguments<'a> {
    /// JSON text.
    Text(&'a str),
    /// A value that has been parsed already.
    Value(&'a Value),
}

/// Gives the object and its size in bytes, or else the problem with the text.
pub(super) fn parse_arguments<'a>(
    arguments: RawArguments<'a>,
    settings: Settings,
    report: &mut Report,
) -> Result<(Json<'a>, usize), String> {
    let (value, size) = match arguments {
        RawArguments::Text(text) if text.len() > settings.max_bytes => {
            return Err(explain(ParseError::TooLarge, "", settings));
        }
        RawArguments::Text(text) => (from_text(text, settings, report)?, text.len()),
        RawArguments::Value(sent) => {
            let mut budget = ByteBudget(settings.max_bytes);
            let value = Json::borrow(sent, settings.max_depth, &mut budget);
            (
                value.map_err(|why| explain(why, "", settings))?,
                settings.max_bytes - budget.0,
            )
        }
    };
    match value {
        Json::Object(_) => Ok((value, size)),
        _ => Ok((into_object(value, settings, report)?, size)),
    }
}

/// Blank text gives null.
fn from_text<'a>(
    mut text: &'a str,
    settings: Settings,
    report: &mut Report,
) -> Result<Json<'a>, String> {
    if !(text.starts_with('{') && text.ends_with('}')) {
        text = unwrapped(text, settings, report)?;
    }
    if text.is_empty() {
        return Ok(Json::Null);
    }
    let (value, repairs) = parse_with(text, settings.max_depth, settings.repair)
        .map_err(|why| explain(why, text, settings))?;
    if repairs.trailing_comma {
        report.repair(PathRef::Root, Fix::TrailingComma);
    }
    if repairs.raw_newline {
        report.repair(PathRef::Root, Fix::RawNewline);
    }
    Ok(value)
}

/// The text without the white space or the code fence around it.
fn unwrapped<'a>(
    text: &'a str,
    settings: Settings,
    report: &mut Report,
) -> Result<&'a str, String> {
    let mut text = text.trim_matches([' ', '\n', '\t', '\r']);
    if settings.repair
        && text.starts_with('`')
        && let Some(inner) = unfence(text)
    {
        report.repair(PathRef::Root, Fix::CodeFence);
        text = inner;
    }
    if settings.repair && text.starts_with("```") && text.matches("```").count() == 1 {
        return Err(explain(ParseError::CutOff, text, settings));
    }
    Ok(text)
}

/// Strips only the outer fence, so that backticks inside a string survive.
fn unfence(text: &str) -> Option<&str> {
    let fence = &text[..text.len() - text.trim_start_matches('`').len()];
    let inner = text
        .strip_prefix(fence)
        .filter(|_| fence.len() >= 3)?
        .strip_suffix(fence)?;
    let (language, rest) = inner.split_at_checked(4).unwrap_or_default();
    Some(
        if language.eq_ignore_ascii_case("json") {
            rest
        } else {
            inner
        }
        .trim(),
    )
}

fn into_object<'a>(
    mut value: Json<'a>,
    settings: Settings,
    report: &mut Report,
) -> Result<Json<'a>, String> {
    for decoded in 0..=MAX_ENCODINGS {
        value = match value {
            Json::Object(_) => return Ok(value),
            Json::Null if settings.repair => {
                report.repair(PathRef::Root, Fix::EmptyArguments);
                return Ok(Json::Object(Vec::new()));
            }
            Json::String(text)
                if settings.repair
                    && decoded < MAX_ENCODINGS
                    && (text.trim().is_empty()
                        || text.trim_start().starts_with(['{', '"', '`'])) =>
            {
                report.repair(PathRef::Root, Fix::EncodedJson);
                from_text(&text, settings, report)?.into_owned()
            }
            _ => break,
        };
    }
    let sent = if value.is_null() {
        "nothing".to_owned()
    } else {
        show(&value)
    };
    Err(format!(
        "The arguments must be one JSON object of names and values, or {{}} for none; you sent {sent}."
    ))
}

fn explain(why: ParseError, text: &str, settings: Settings) -> String {
    match why {
        ParseError::CutOff => "The arguments were cut off before their end. Send them whole; if they are long, send less at a time.".into(),
        ParseError::TooLarge => format!("The arguments are over the limit of {} bytes. Send less at a time.", settings.max_bytes),
        ParseError::TooDeep => format!("The arguments nest more than {} levels deep. Send a flatter value.", settings.max_depth),
        ParseError::SecondValue => "The arguments hold more than one object. Send one object for each call.".into(),
        ParseError::DuplicateKey(key) => format!("The key {} is given twice. Give it once.", quote(&key)),
        ParseError::ReservedKey => "A key starts with a prefix that is reserved. Use a key that does not start with \"$\".".into(),
        ParseError::NumberTooLarge => "A number in the arguments is too large to be read. Send a smaller one.".into(),
        ParseError::Syntax { at: 0, .. } => {
            format!("The arguments must be one JSON object, with nothing around it; you sent {}.", quote(text))
        }
        ParseError::Syntax { at, expected } => {
            format!("The arguments are not valid JSON at {}: expected {expected}.", quote(text.get(at..).unwrap_or_default()))
        }
    }
}
