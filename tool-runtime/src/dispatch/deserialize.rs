//! Asks each parameter's Rust type whether it takes its value, and words its refusal.

use std::borrow::Cow;

use serde_json::Value;

use crate::check::{Report, format_example};
use crate::future::caught;
use crate::json::{Json, Path, ReadError, Reason, Step, Trail};
use crate::registry::Entry;
use crate::text::{list, quote, show, tame};
use crate::tool::handler::Slot;

/// The most characters shown of what a type's own parser says.
const PARSER_WORDS: usize = 160;

/// How uuid, chrono and `std::net` start to say that a string lacks its form. Any other words may
/// state a further rule, such as that a date must be in the future, and are shown.
const MALFORMED: &[&str] = &[
    "UUID parsing failed",
    "input contains invalid",
    "input is ",
    "premature end",
    "trailing input",
    "invalid IP",
];

/// Larger arguments are read for their first bad string only, since each search copies them.
const MAX_SWAPPED_WEIGHT: usize = 20_000;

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
            || explain(&error, shown(arguments, error.path()), None),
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
        if !flawed {
            verify_slot(entry, slot, arguments, report);
        }
    }
}

fn verify_slot<'a>(entry: &'a Entry, slot: &Slot, arguments: &Json<'a>, report: &mut Report) {
    let mut arguments = Cow::Borrowed(arguments);
    while let Some(error) = read(slot, &arguments) {
        // What fails after a swap may be our doing, unless it is another malformed string.
        let swapped = matches!(arguments, Cow::Owned(_));
        let name = slot.name().map(Step::key).into_iter();
        let mut path: Vec<_> = name.chain(error.path().iter().cloned()).collect();
        let (sent, format) = match error.refused_key() {
            Some(key) => (format!("the key {}", quote(key)), None),
            None => {
                let format = find_format(entry, slot, &arguments, &mut path);
                (shown(&arguments, &path), format)
            }
        };
        let form = format.and_then(format_example);
        let malformed = form.filter(|_| is_only_malformed(&error));
        if malformed.is_some() || !swapped {
            report.problem_at(|| Path(&path).to_string(), || explain(&error, sent, form));
        }
        // serde stops at the first bad string. With a good one in its place, the next one shows.
        let go_on = !report.is_settled() && arguments.weight() <= MAX_SWAPPED_WEIGHT;
        let Some((_, example)) = malformed.filter(|_| go_on) else {
            return;
        };
        match arguments.to_mut().at_mut(&path) {
            Some(bad) if bad.as_str() != Some(example) => *bad = Json::String(example.into()),
            _ => return,
        }
    }
}

/// Whether the parser says no more than that the string lacks its form.
fn is_only_malformed(error: &ReadError) -> bool {
    match error.reason() {
        Reason::Custom(words) => MALFORMED.iter().any(|start| words.starts_with(start)),
        _ => true,
    }
}

/// A parser that panics on a value has refused it.
fn read(slot: &Slot, arguments: &Json<'_>) -> Option<ReadError> {
    let mut gathered = None;
    let value = slot.value(arguments, &mut gathered)?;
    caught(|| (slot.verify)(value))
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
    let within = &path[usize::from(slot.name().is_some())..];
    let fails_here = |copy: &Json<'_>| read(slot, copy).is_some_and(|error| error.path() == within);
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

fn shown(arguments: &Json<'_>, path: &[Step<'_>]) -> String {
    arguments.at(path).map_or("the value".to_owned(), show)
}

fn explain(error: &ReadError, sent: String, form: Option<(&str, &str)>) -> String {
    if let Some((what, example)) = form {
        let form = format!("{what}, such as \"{example}\"");
        return if is_only_malformed(error) {
            format!("{sent} is not {form}.")
        } else {
            format!("{} Give {form}.", explain(error, sent, None))
        };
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
            format!("{sent} must be an integer within range, in plain digits with no leading zero.")
        }
        Reason::Other => {
            format!("{sent} was not accepted. Give it in the form that its description asks for.")
        }
    }
}
