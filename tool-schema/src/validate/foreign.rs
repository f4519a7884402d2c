//! Enforces a schema that the nodes cannot express, with the `jsonschema` crate.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, PatternOptions, ValidationError, Validator};
use serde_json::Value;

use super::error_cost::is_affordable;
use super::report::Report;
use crate::json::{Json, Path, PathRef, Segment, show};
use crate::references::localize;
use crate::text::escape_truncated;

/// For arguments up to each weight, how often one match of a pattern may backtrack. The crate limits
/// a match and not a call, so a call that can hold more strings gets less for each.
const BACKTRACK_LIMITS: [(usize, usize); 3] = [(500, 100_000), (10_000, 5_000), (usize::MAX, 250)];

/// The most characters that a message repeats of a schema, or of the crate's own words.
const RULE_WORDS: usize = 200;

#[derive(Debug)]
pub(super) struct Foreign {
    document: Value,
    localized: Value,
    /// The draft to assume, where `$schema` names none and 2020-12 does not fit.
    draft: Option<Draft>,
    /// One for each of `BACKTRACK_LIMITS`, built when a call first needs it.
    validators: [OnceLock<Option<Validator>>; 3],
}

impl Foreign {
    pub(super) fn new(document: &Value) -> Result<Self, String> {
        if Json::constant(document).is_none() {
            return Err("the schema nests too deep, or holds a value that no call could".into());
        }
        let mut foreign = Self {
            document: document.clone(),
            localized: document.clone(),
            draft: None,
            validators: Default::default(),
        };
        let limit = BACKTRACK_LIMITS[0].1;
        let validator = foreign.build(limit).or_else(|why| {
            // Servers often strip `$schema`. 2019-09 reads draft 7's tuples, but would skip `prefixItems`.
            if document.get("$schema").is_some()
                || document.to_string().contains("\"prefixItems\":")
            {
                return Err(why);
            }
            foreign.draft = Some(Draft::Draft201909);
            foreign.build(limit).map_err(|_| why)
        })?;
        foreign.validators[0] = Some(validator).into();
        localize(&mut foreign.localized);
        Ok(foreign)
    }

    /// The schema with its references as pointers, for our own walks.
    pub(super) fn localized(&self) -> &Value {
        &self.localized
    }

    fn build(&self, backtrack_limit: usize) -> Result<Validator, String> {
        // Another crate may turn on the features that fetch, so fetching is turned off here too.
        let mut options = jsonschema::options()
            .offline()
            .should_validate_formats(false)
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(backtrack_limit));
        if let Some(draft) = self.draft {
            options = options.with_draft(draft);
        }
        let built = without_panic(|| options.build(&self.document));
        built.ok_or("the schema could not be compiled")?.map_err(|error| {
            let words = escape_truncated(&error.to_string(), 2 * RULE_WORDS);
            match error.kind() {
                Kind::Referencing(_) => format!("a reference points at nothing in the schema, and no remote document is fetched: {words}"),
                _ => format!("the schema is not valid at `#{}`: {words}", escape_truncated(error.instance_path().as_str(), RULE_WORDS)),
            }
        })
    }

    fn validator(&self, value: &Json<'_>) -> Option<&Validator> {
        let weight = value.weight();
        let mut all = BACKTRACK_LIMITS.iter().zip(&self.validators);
        let ((_, limit), validator) = all.find(|((most, _), _)| weight <= *most)?;
        validator.get_or_init(|| self.build(*limit).ok()).as_ref()
    }

    pub(super) fn is_valid(&self, value: &Json<'_>) -> bool {
        let verdict = || Some(self.validator(value)?.is_valid(&value.to_value().ok()?));
        without_panic(verdict) == Some(Some(true))
    }

    /// Adds a problem to `report` unless `value` is valid.
    pub(super) fn check(&self, value: &Json<'_>, report: &mut Report) {
        if self.is_valid(value) {
            return;
        }
        let instance = match value.to_value() {
            Ok(instance) => instance,
            Err(error) => {
                return report.problem_at(
                    || Path(error.path()).to_string(),
                    || {
                        "cannot be passed on exactly. Give a smaller integer, in plain digits."
                            .into()
                    },
                );
            }
        };
        let validator = self
            .validator(value)
            .filter(|_| is_affordable(&self.localized, value));
        match without_panic(|| validator?.validate(&instance).err()).flatten() {
            Some(error) => self.explain(&error, value, report),
            None => report.problem(PathRef::Root, || {
                "The arguments do not fit the schema, and are too intricate for the fault to be found. Send a smaller, flatter value.".into()
            }),
        }
    }

    fn explain(&self, error: &ValidationError<'_>, arguments: &Json<'_>, report: &mut Report) {
        let path = segments(arguments, error.instance_path().as_str());
        let sent = arguments.at(&path).map_or("the value".into(), show);
        let mut say = |key: Option<&str>, message: &str| {
            let path = path.iter().cloned().chain(key.map(Segment::key));
            report.problem_at(
                || Path(&Vec::from_iter(path)).to_string(),
                || message.into(),
            );
        };
        let short = |text: &str| escape_truncated(text, RULE_WORDS);
        let message = match error.kind() {
            Kind::Required { property } => {
                return say(
                    property.as_str(),
                    "is required with these arguments. Give it.",
                );
            }
            Kind::AdditionalProperties { unexpected }
            | Kind::UnevaluatedProperties { unexpected }
                if !unexpected.is_empty() =>
            {
                for key in unexpected {
                    say(
                        Some(key),
                        "is not allowed with these arguments, or not with this value. Omit it.",
                    );
                }
                return;
            }
            Kind::PropertyNames { error } => {
                let reason = short(&error.masked_with("it").to_string());
                return say(
                    error.instance().as_str(),
                    &format!("is not an allowed key. Rename it or omit it: {reason}."),
                );
            }
            Kind::Pattern { pattern } => {
                format!("{sent} does not match the pattern {}.", short(pattern))
            }
            Kind::BacktrackLimitExceeded { .. } => {
                format!(
                    "{sent} takes too long to check against its pattern. Send less, or simpler text."
                )
            }
            Kind::FalseSchema => format!("{sent} is not allowed with these arguments. Omit it."),
            Kind::Contains => format!(
                "{sent} lacks an item that it must contain. Add one{}.",
                self.rule(error)
            ),
            Kind::AnyOf { .. } | Kind::OneOfNotValid { .. } => {
                format!(
                    "{sent} has none of the allowed forms. Give one{}.",
                    self.rule(error)
                )
            }
            Kind::OneOfMultipleValid { .. } => {
                format!("{sent} fits more than one of the allowed forms, and must fit exactly one.")
            }
            Kind::Not { schema } => format!(
                "{sent} is ruled out here. Give a value that does not fit {}.",
                short(&schema.to_string())
            ),
            _ => format!("{}.", short(&error.masked_with(sent).to_string())),
        };
        say(None, &message);
    }

    /// The schema under the keyword that failed. Below an `$id`, the error's pointer may start elsewhere.
    fn rule(&self, error: &ValidationError<'_>) -> String {
        let rule = self.document.pointer(error.schema_path().as_str());
        rule.filter(|_| error.absolute_keyword_location().is_none())
            .map(|rule| {
                format!(
                    " that fits {}",
                    escape_truncated(&rule.to_string(), RULE_WORDS)
                )
            })
            .unwrap_or_default()
    }
}

/// A pointer does not say whether `0` is a key or an index, so it is followed through the value.
fn segments(mut value: &Json<'_>, pointer: &str) -> Vec<Segment<'static>> {
    let mut path = Vec::new();
    for step in pointer.split('/').skip(1) {
        let segment = match (value, step.parse()) {
            (Json::Array(_), Ok(index)) => Segment::Index(index),
            _ => Segment::key(&step.replace("~1", "/").replace("~0", "~")),
        };
        let Some(inner) = value.at(std::slice::from_ref(&segment)) else {
            break;
        };
        value = inner;
        path.push(segment);
    }
    path
}

/// Both the schema and the value come from outside, so a panic in the crate must end as a refusal.
fn without_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
