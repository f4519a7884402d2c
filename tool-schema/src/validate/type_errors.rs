//! Words the refusal of a Rust type whose value fits the schema.

use std::borrow::Cow;

use super::binding::ParamBinding;
use super::compiled::CompiledSchema;
use super::report::Report;
use crate::formats::format_example;
use crate::json::{DeserializeError, Json, Path, Reason, Segment, show};
use crate::text::{escape_truncated, list, quote};

/// The most characters shown of what a type's own parser says.
const PARSER_WORDS: usize = 160;

/// Larger arguments are read for their first bad string only, since each search copies them.
const MAX_SWAPPED_WEIGHT: usize = 20_000;

/// Adds a problem for each value that the type of `binding` refuses.
pub(super) fn report_refusal<'a>(
    schema: &'a CompiledSchema,
    binding: &ParamBinding,
    arguments: &Json<'a>,
    report: &mut Report,
) {
    let mut arguments = Cow::Borrowed(arguments);
    while let (Err(error), _) = binding.attempt(&arguments) {
        // An error after a substitution may be caused by it, unless it is another malformed string.
        let swapped = matches!(arguments, Cow::Owned(_));
        let name = binding.name().map(Segment::key).into_iter();
        let mut path: Vec<_> = name.chain(error.path().iter().cloned()).collect();
        if !swapped && binding.findings.refuses_own_schema && is_beyond_the_model(schema, &error) {
            report.is_tool_fault = true;
            let message = || "fits its declaration, but the tool cannot read it.".into();
            return report.problem_at(|| Path(&path).to_string(), message);
        }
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

/// Whether the error is about the form of a value, of which a model knows only what was declared.
fn is_beyond_the_model(schema: &CompiledSchema, error: &DeserializeError) -> bool {
    match error.reason() {
        Reason::Missing(field) => !schema.declares_anywhere(field),
        reason => matches!(reason, Reason::WrongType | Reason::NoVariant),
    }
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
        schema.visit(&mut copy, &mut |node, value, place| {
            let (Some(format), Json::String(_)) = (node.format.as_deref(), &*value) else {
                return;
            };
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
        binding
            .attempt(copy)
            .0
            .is_err_and(|error| error.path() == within)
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

pub(super) fn shown(arguments: &Json<'_>, path: &[Segment<'_>]) -> String {
    arguments.at(path).map_or("the value".to_owned(), show)
}

pub(super) fn explain(
    error: &DeserializeError,
    sent: String,
    form: Option<(&str, &str)>,
) -> String {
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
        Reason::WrongType | Reason::NoVariant | Reason::MissingVariant | Reason::Other => {
            format!("{sent} was not accepted. Give it in the form that its description asks for.")
        }
    }
}
