//! Turns what was sent into one object, within the limits, and mends slips in the text around it.

use serde_json::Value;

use crate::call::{Arguments, Form};
use crate::check::{RepairKind, Report};
use crate::json::{self, Budget, Json, Malformed, Trail};
use crate::registry::Options;
use crate::text::{quote, show};

/// How many times over the whole may have been encoded as a string.
const MAX_ENCODINGS: usize = 3;

/// Puts the object in `value`, and gives its size in bytes, or else `None` and a problem in `report`.
pub(super) fn parse<'a>(
    arguments: &'a Arguments<'_>,
    options: &Options,
    value: &mut Json<'a>,
    report: &mut Report,
) -> Option<usize> {
    let limit = options.max_argument_bytes;
    let size = match &arguments.0 {
        Form::Text(text) if text.len() > limit => Err(explain(Malformed::TooLarge, "", options)),
        Form::Text(text) => from_text(text, options, value, report).map(|()| text.len()),
        Form::Value(sent) => from_value(sent, options, value),
    };
    let size = size.and_then(|size| {
        if !matches!(value, Json::Object(_)) {
            *value = into_object(std::mem::take(value), options, report)?;
        }
        Ok(size)
    });
    size.map_err(|message| report.problem(Trail::Root, || message))
        .ok()
}

fn from_value<'a>(
    sent: &'a Value,
    options: &Options,
    value: &mut Json<'a>,
) -> Result<usize, String> {
    let mut budget = Budget(options.max_argument_bytes);
    *value = Json::borrow(sent, options.max_depth, &mut budget)
        .map_err(|why| explain(why, "", options))?;
    Ok(options.max_argument_bytes - budget.0)
}

/// Blank text leaves `value` as it is: null.
#[inline]
fn from_text<'a>(
    mut text: &'a str,
    options: &Options,
    value: &mut Json<'a>,
    report: &mut Report,
) -> Result<(), String> {
    if !(text.starts_with('{') && text.ends_with('}')) {
        text = unwrapped(text, options, report)?;
    }
    if text.is_empty() {
        return Ok(());
    }
    let slips = json::parse_into(text, options.max_depth, options.repair, value)
        .map_err(|why| explain(*why, text, options))?;
    if slips.trailing_comma {
        report.repair(Trail::Root, RepairKind::TrailingComma);
    }
    if slips.raw_newline {
        report.repair(Trail::Root, RepairKind::RawNewline);
    }
    Ok(())
}

/// The text without the white space or the code fence around it.
fn unwrapped<'a>(text: &'a str, options: &Options, report: &mut Report) -> Result<&'a str, String> {
    let mut text = text.trim_matches([' ', '\n', '\t', '\r']);
    if options.repair
        && text.starts_with('`')
        && let Some(inner) = unfence(text)
    {
        report.repair(Trail::Root, RepairKind::CodeFence);
        text = inner;
    }
    if options.repair && text.starts_with("```") && text.matches("```").count() == 1 {
        return Err(explain(Malformed::CutOff, text, options));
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
    options: &Options,
    report: &mut Report,
) -> Result<Json<'a>, String> {
    for decoded in 0..=MAX_ENCODINGS {
        value = match value {
            Json::Object(_) => return Ok(value),
            Json::Null if options.repair => {
                report.repair(Trail::Root, RepairKind::EmptyArguments);
                return Ok(Json::Object(Vec::new()));
            }
            Json::String(text)
                if options.repair
                    && decoded < MAX_ENCODINGS
                    && (text.trim().is_empty()
                        || text.trim_start().starts_with(['{', '"', '`'])) =>
            {
                report.repair(Trail::Root, RepairKind::EncodedJson);
                let mut inner = Json::Null;
                from_text(&text, options, &mut inner, report)?;
                inner.into_owned()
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

#[cold]
fn explain(why: Malformed, text: &str, options: &Options) -> String {
    match why {
        Malformed::CutOff => "The arguments were cut off before their end. Send them whole; if they are long, send less at a time.".into(),
        Malformed::TooLarge => format!("The arguments are over the limit of {} bytes. Send less at a time.", options.max_argument_bytes),
        Malformed::TooDeep => format!("The arguments nest more than {} levels deep. Send a flatter value.", options.max_depth),
        Malformed::SecondValue => "The arguments hold more than one object. Send one object for each call.".into(),
        Malformed::DuplicateKey(key) => format!("The key {} is given twice. Give it once.", quote(&key)),
        Malformed::ReservedKey => "A key starts with a prefix that is reserved. Use a key that does not start with \"$\".".into(),
        Malformed::NumberTooLarge => "A number in the arguments is too large to be read. Send a smaller one.".into(),
        Malformed::Syntax { at: 0, .. } => {
            format!("The arguments must be one JSON object, with nothing around it; you sent {}.", quote(text))
        }
        Malformed::Syntax { at, expected } => {
            format!("The arguments are not valid JSON at {}: expected {expected}.", quote(text.get(at..).unwrap_or_default()))
        }
    }
}
