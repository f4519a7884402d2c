//! Checks a call against the schema, and then against each parameter's Rust type.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde_json::Value;

use super::arguments::{RawArguments, parse_arguments};
use super::binding::ParamBinding;
use super::compiled::CompiledSchema;
use super::format::format_example;
use super::report::Report;
use super::settings::Settings;
use crate::json::{DeserializeError, Json, Path, PathRef, Reason, Segment, show};
use crate::text::{escape_truncated, list, quote};

/// The most characters shown of what a type's own parser says.
const PARSER_WORDS: usize = 160;

/// Larger arguments are read for their first bad string only, since each search copies them.
const MAX_SWAPPED_WEIGHT: usize = 20_000;

/// A tool's compiled input schema, with the Rust types behind it.
#[derive(Debug)]
pub struct Signature {
    /// The input schema.
    pub schema: CompiledSchema,
    /// One for each parameter of the function.
    pub bindings: Arc<[ParamBinding]>,
}

impl Signature {
    /// Parses, validates and repairs. Gives the arguments to run with, if `report` gains no problem.
    pub fn check<'a>(
        &'a self,
        arguments: RawArguments<'a>,
        settings: Settings,
        report: &mut Report,
    ) -> Option<Json<'a>> {
        let parsed = parse_arguments(arguments, settings, report);
        let (mut value, size) = parsed
            .map_err(|why| report.problem(PathRef::Root, || why))
            .ok()?;
        self.schema.run(&mut value, size, settings, report);
        if !report.is_ok() {
            // A bad date beside a bad count should not cost the model a second try.
            self.deserialize_each(&value, report);
        }
        report.is_ok().then_some(value)
    }

    /// The checked arguments as hooks and approvers see them, if each parameter's type takes its own.
    pub fn to_value(&self, arguments: &Json<'_>) -> Result<Value, Report> {
        let mut report = Report::default();
        self.deserialize_each(arguments, &mut report);
        if !report.is_ok() {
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

    /// The problems behind a handler's failure to deserialize a parameter.
    pub fn refusal(&self, arguments: &Json<'_>) -> Report {
        let mut report = Report::default();
        self.deserialize_each(arguments, &mut report);
        if report.is_ok() {
            report.problem(PathRef::Root, || {
                "A parameter was not accepted. Check each against its description.".into()
            });
        }
        report
    }

    /// Why the schema or the Rust type would refuse a value that the programmer wrote for `parameter`.
    pub fn validation_error(&self, parameter: &str, value: &Value) -> Option<String> {
        let Some(json) = Json::constant(value) else {
            return Some(format!("{parameter}: no call could hold {value}"));
        };
        self.schema.validation_error(parameter, &json).or_else(|| {
            let binding = self
                .bindings
                .iter()
                .find(|binding| binding.name() == Some(parameter))?;
            let error = (binding.try_deserialize)(&json).err()?;
            Some(format!("{parameter}: {value} is refused: {error}"))
        })
    }

    /// Adds a problem for each parameter that has none yet, and that its type refuses.
    fn deserialize_each(&self, arguments: &Json<'_>, report: &mut Report) {
        for binding in self.bindings.iter() {
            let flawed = if binding.keys.is_empty() {
                !report.is_ok()
            } else {
                binding.keys.iter().any(|key| report.has_problem_in(key))
            };
            if !flawed {
                deserialize_parameter(&self.schema, binding, arguments, report);
            }
        }
    }
}

fn deserialize_parameter<'a>(
    schema: &'a CompiledSchema,
    binding: &ParamBinding,
    arguments: &Json<'a>,
    report: &mut Report,
) {
    let mut arguments = Cow::Borrowed(arguments);
    while let Some(error) = deserialize_error(binding, &arguments) {
        // An error after a substitution may be caused by it, unless it is another malformed string.
        let swapped = matches!(arguments, Cow::Owned(_));
        let name = binding.name().map(Segment::key).into_iter();
        let mut path: Vec<_> = name.chain(error.path().iter().cloned()).collect();
        let (sent, format) = match error.refused_key() {
            Some(key) => (format!("the key {}", quote(key)), None),
            None => {
                let format = find_format(schema, binding, &arguments, &mut path);
                (shown(&arguments, &path), format)
            }
        };
        let form = format.and_then(format_example);
        let malformed = form.filter(|_| error.is_only_malformed());
        if malformed.is_some() || !swapped {
            report.problem_at(|| Path(&path).to_string(), || explain(&error, sent, form));
        }
        // serde stops at the first bad string. With a good one in its place, the next one shows.
        let go_on = !report.is_full() && arguments.weight() <= MAX_SWAPPED_WEIGHT;
        let Some((_, example)) = malformed.filter(|_| go_on) else {
            return;
        };
        match arguments.to_mut().at_mut(&path) {
            Some(bad) if bad.as_str() != Some(example) => *bad = Json::String(example.into()),
            _ => return,
        }
    }
}

/// A parser that panics on a value has refused it.
fn deserialize_error(binding: &ParamBinding, arguments: &Json<'_>) -> Option<DeserializeError> {
    let mut gathered = None;
    let value = binding.value(arguments, &mut gathered)?;
    catch_unwind(AssertUnwindSafe(|| (binding.try_deserialize)(value)))
        .unwrap_or_else(|_| Err(Reason::Other.into()))
        .err()
}

/// The `format` of the string that was refused, with `path` led down to it.
///
/// Inside a tagged enum or a flattened struct serde reads from its own buffer, and the path stops short.
/// So a binary search replaces the strings below with valid ones until it finds the bad one.
fn find_format<'a>(
    schema: &'a CompiledSchema,
    binding: &ParamBinding,
    arguments: &Json<'a>,
    path: &mut Vec<Segment<'static>>,
) -> Option<&'a str> {
    let swapped_from = |first: usize| {
        let (mut copy, mut count, mut at_first) = (arguments.clone(), 0, None);
        schema.each_format(&mut copy, &mut |place, format, value| {
            let segments = place.segments();
            let Some((_, example)) = format_example(format).filter(|_| segments.starts_with(path))
            else {
                return;
            };
            if count == first {
                at_first = Some((
                    segments
                        .into_iter()
                        .map(Segment::into_owned)
                        .collect::<Vec<_>>(),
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
    let within = &path[usize::from(binding.name().is_some())..];
    let fails_here = |copy: &Json<'_>| {
        deserialize_error(binding, copy).is_some_and(|error| error.path() == within)
    };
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
    let (segments, format) = found?;
    *path = segments;
    Some(format)
}

fn shown(arguments: &Json<'_>, path: &[Segment<'_>]) -> String {
    arguments.at(path).map_or("the value".to_owned(), show)
}

fn explain(error: &DeserializeError, sent: String, form: Option<(&str, &str)>) -> String {
    if let Some((what, example)) = form {
        let form = format!("{what}, such as \"{example}\"");
        return if error.is_only_malformed() {
            format!("{sent} is not {form}.")
        } else {
            format!("{} Give {form}.", explain(error, sent, None))
        };
    }
    match error.reason() {
        Reason::Custom(words) => format!(
            "{sent} was not accepted: {}.",
            escape_truncated(words.trim_end_matches('.'), PARSER_WORDS)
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
