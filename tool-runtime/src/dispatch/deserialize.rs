//! Asks each parameter's Rust type whether it takes its value, and words its refusal.

use serde_json::Value;

use crate::check::{Report, format_example};
use crate::future::caught;
use crate::json::{Json, Path, ReadError, Reason, Step, Trail};
use crate::registry::Entry;
use crate::text::{list, show, tame};
use crate::tool::handler::Slot;

/// The most characters shown of what a type's own parser says.
const PARSER_WORDS: usize = 160;

/// The one value that everybody sees, once the types have agreed to it.
pub(super) fn to_value(entry: &Entry, arguments: &Json<'_>) -> Result<Value, Report> {
    let mut report = Report::default();
    verify(entry, arguments, &mut report);
    if !report.is_clean() {
        return Err(report);
    }
    arguments.to_value().map_err(|error| {
        report.problem_at(
            || Path(error.path()).to_string(),
            || explain(&error, arguments.at(error.path()), None),
        );
        report
    })
}

/// The problems behind a handler's signal that it could not read a parameter.
pub(super) fn refusal(entry: &Entry, arguments: &Json<'_>) -> Report {
    let mut report = Report::default();
    verify(entry, arguments, &mut report);
    if report.is_clean() {
        report.problem(Trail::Root, || {
            "A parameter was not accepted. Check each against its description.".into()
        });
    }
    report
}

/// Adds a problem for each parameter that has none yet, and that its type refuses.
pub(super) fn verify(entry: &Entry, arguments: &Json<'_>, report: &mut Report) {
    for slot in entry.slots.iter() {
        let flawed = if slot.keys.is_empty() {
            !report.is_clean()
        } else {
            slot.keys.iter().any(|key| report.touches(key))
        };
        let Some(error) = (!flawed).then(|| read(slot, arguments)).flatten() else {
            continue;
        };
        let mut path: Vec<Step<'static>> = slot
            .name()
            .map(Step::key)
            .into_iter()
            .chain(error.path().iter().cloned())
            .collect();
        let format = find_format(entry, slot, arguments, &mut path);
        let mut value = arguments.at(&path);
        // A map's key was refused, not the value under it.
        let key = path.last().and_then(|step| {
            if let Step::Key(key) = step {
                Some(Json::String(key.clone()))
            } else {
                None
            }
        });
        if matches!(
            error.reason(),
            Reason::IntegerKey | Reason::UnknownVariant(_)
        ) && value.is_some_and(|value| value.as_str().is_none())
        {
            value = key.as_ref();
        }
        report.problem_at(
            || Path(&path).to_string(),
            || explain(&error, value, format),
        );
    }
}

/// A parser that panics on a value has refused it.
fn read(slot: &Slot, arguments: &Json<'_>) -> Option<ReadError> {
    let value = slot.value(arguments)?;
    caught(|| (slot.verify)(&value))
        .unwrap_or_else(|_| Err(Reason::Other.into()))
        .err()
}

/// The `format` of the string that was refused, with `path` led down to it.
///
/// Inside a tagged enum or a flattened struct serde reads from its own buffer, and the path stops
/// short. So the strings below are swapped for good ones, by halves, until the bad one shows.
fn find_format<'a>(
    entry: &'a Entry,
    slot: &Slot,
    arguments: &Json<'a>,
    path: &mut Vec<Step<'static>>,
) -> Option<&'a str> {
    let swapped_from = |first: usize| {
        let (mut copy, mut count, mut at_first) = (arguments.clone(), 0, None);
        entry
            .check
            .each_format(&mut copy, &mut |trail, format, value| {
                let steps = trail.steps();
                let Some((_, example)) = format_example(format).filter(|_| steps.starts_with(path))
                else {
                    return;
                };
                if count == first {
                    at_first = Some((
                        steps.into_iter().map(Step::into_owned).collect::<Vec<_>>(),
                        format,
                    ));
                }
                if count >= first {
                    *value = Json::String(example.into());
                }
                count += 1;
            });
        (copy, count, at_first)
    };
    let fails_here =
        |copy: &Json<'_>| read(slot, copy).is_some_and(|error| path.ends_with(error.path()));
    let (all_good, count, mut found) = swapped_from(0);
    if count == 0 || fails_here(&all_good) {
        return None;
    }
    let (mut good, mut bad) = (0, count);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        match swapped_from(middle) {
            (copy, ..) if fails_here(&copy) => bad = middle,
            (_, _, at_middle) => (good, found) = (middle, at_middle),
        }
    }
    let (steps, format) = found?;
    *path = steps;
    Some(format)
}

fn explain(error: &ReadError, value: Option<&Json<'_>>, format: Option<&str>) -> String {
    let sent = value.map_or("the value".to_owned(), show);
    if let Some((what, example)) = format.and_then(format_example) {
        return format!("{sent} is not {what}, such as \"{example}\".");
    }
    match error.reason() {
        Reason::Custom(words) => format!(
            "{sent} was not accepted: {}.",
            tame(words.trim_end_matches('.'), PARSER_WORDS)
        ),
        Reason::UnknownVariant(names) => format!("{sent} is not one of {}.", list(*names)),
        Reason::Missing(field) => format!("lacks \"{field}\", which is required."),
        Reason::Inexact => {
            format!("{sent} cannot be passed on exactly. Give a smaller integer, in plain digits.")
        }
        Reason::IntegerKey => {
            "this key must be an integer within range, in plain digits with no leading zero.".into()
        }
        Reason::Other => {
            format!("{sent} was not accepted. Give it in the form that its description asks for.")
        }
    }
}
