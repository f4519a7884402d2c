//! Checks a call against the schema, and then against each parameter's Rust type.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::arguments::{RawArguments, parse_arguments};
use super::binding::ParamBinding;
use super::compiled::CompiledSchema;
use super::misreading::misreading;
use super::report::Report;
use super::settings::Settings;
use super::type_errors::{explain, report_refusal, shown};
use crate::json::{
    DeserializeError, ErrorCounts, Json, Path, PathRef, Reason, count_errors, from_json,
    to_canonical_text,
};

/// A tool's compiled input schema, with the Rust types behind it.
#[derive(Debug)]
pub struct Signature {
    /// The input schema.
    pub schema: CompiledSchema,
    /// One for each parameter of the function.
    pub bindings: Vec<ParamBinding>,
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

    /// Deserializes the parameter at `index`. Gives `None` if its type refuses the value or misreads it.
    pub fn read<T: DeserializeOwned>(&self, index: usize, arguments: &Json<'_>) -> Option<T> {
        let binding = &self.bindings[index];
        let mut gathered = None;
        let in_order = binding.at_position(arguments, index);
        let Some(value) = in_order.or_else(|| binding.value(arguments, &mut gathered)) else {
            return from_json(&Json::Null, false).ok();
        };
        if !value.is_container() && !binding.findings.has_untagged {
            return from_json(value, binding.nullable).ok();
        }
        let (result, errors) = count_errors(|| from_json(value, binding.nullable));
        match result {
            Ok(value) => misreading(&self.schema, binding, arguments, errors)
                .is_none()
                .then_some(value),
            Err(_) => from_json(&self.completed(binding, arguments)?, binding.nullable).ok(),
        }
    }

    /// As [`read`](Self::read), but an omitted parameter gets its default without going through JSON,
    /// which a type may serialize one way and deserialize another.
    pub fn read_or_default<T: DeserializeOwned + 'static>(
        &self,
        index: usize,
        arguments: &Json<'_>,
    ) -> Option<T> {
        let binding = &self.bindings[index];
        let is_omitted = binding
            .name()
            .is_some_and(|name| arguments.get(name).is_none());
        let Some((declared, make)) = binding.default.as_ref().filter(|_| is_omitted) else {
            return self.read(index, arguments);
        };
        match make() {
            (Ok(json), value) if json == *declared => value.downcast().ok().map(|value| *value),
            // The expression now gives another value than the one that the model and the approver saw.
            _ => from_json(&Json::constant(declared)?, binding.nullable).ok(),
        }
    }

    /// The arguments that identify a write, in the form of the first release and in the canonical one.
    pub fn identity<'a>(
        &'a self,
        arguments: &Json<'a>,
        is_ignored: impl Fn(&str) -> bool,
    ) -> [String; 2] {
        let mut arguments = self.schema.with_defaults(arguments);
        let null_is_omission = |key: &str| {
            let mut bindings = self.bindings.iter();
            bindings.any(|binding| !binding.nullable && binding.name() == Some(key))
        };
        if let Json::Object(members) = &mut arguments {
            members.retain(|(key, value)| {
                !(is_ignored(key) || value.is_null() && null_is_omission(key))
            });
        }
        let first = to_canonical_text(&arguments);
        // A dynamic tool gets the JSON itself, so any difference in that may matter to it.
        if self
            .bindings
            .iter()
            .all(|binding| binding.flatten || binding.name().is_some())
        {
            self.schema.canonicalize(&mut arguments);
        }
        [first, to_canonical_text(&arguments)]
    }

    /// The parameter's value with the defaults that serde needs, if its type then reads it as sent.
    fn completed<'a>(&'a self, binding: &ParamBinding, arguments: &Json<'a>) -> Option<Json<'a>> {
        let (arguments, result, errors) = self.with_needed_defaults(binding, arguments);
        let is_read =
            result.is_ok() && misreading(&self.schema, binding, &arguments, errors).is_none();
        binding
            .value(&arguments, &mut None)
            .filter(|_| is_read)
            .cloned()
    }

    /// The checked arguments as hooks and approvers see them, if each parameter's type takes its own.
    pub fn to_value(&self, arguments: &Json<'_>) -> Result<Value, Report> {
        let mut report = Report::default();
        self.deserialize_each(arguments, &mut report);
        if !report.is_ok() {
            return Err(report);
        }
        let arguments = &self.schema.with_defaults(arguments);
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
            if flawed {
                continue;
            }
            let (arguments, result, errors) = self.with_needed_defaults(binding, arguments);
            if result.is_err() {
                report_refusal(&self.schema, binding, &arguments, report);
            } else if let Some((path, message)) =
                misreading(&self.schema, binding, &arguments, errors)
            {
                report.problem_at(|| Path(&path).to_string(), || message);
            }
        }
    }

    /// Tries a type on its value. A default that was declared only to schemars is unknown to serde, so
    /// it is filled in when serde misses its field.
    fn with_needed_defaults<'v, 'a>(
        &'a self,
        binding: &ParamBinding,
        arguments: &'v Json<'a>,
    ) -> (Cow<'v, Json<'a>>, Result<(), DeserializeError>, ErrorCounts) {
        let (mut arguments, mut tried) = (Cow::Borrowed(arguments), Vec::new());
        loop {
            let (result, errors) = binding.attempt(&arguments);
            let missed = match result.as_ref().map_err(DeserializeError::reason) {
                Err(Reason::Missing(field)) if !tried.contains(&Some(*field)) => Some(*field),
                // An untagged enum does not say which field it missed.
                Err(Reason::NoVariant) if errors.missing > 0 && !tried.contains(&None) => None,
                _ => return (arguments, result, errors),
            };
            tried.push(missed);
            let wanted = |name: &str| missed.is_none_or(|missed| missed == name);
            let filled = self.schema.with_own_defaults(&arguments, wanted);
            arguments = Cow::Owned(filled);
        }
    }
}
