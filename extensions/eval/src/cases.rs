//! The file of cases, and what each one expects.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tool_runtime::{Call, Declaration};
use tool_schema::raw;

use crate::error::Error;
use crate::schema;
use crate::tool_set::ToolSet;

const VERSION: i64 = 1;

/// Requests, each with the call that it should lead to. Parse them from TOML.
///
/// ```
/// let cases: tool_eval::Cases = r#"
///     version = 1
///
///     [[case]]
///     id = "greeting"
///     request = "Good morning!"
///     no_tool = true
/// "#.parse()?;
/// # Ok::<(), tool_eval::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Cases {
    pub(crate) system: Option<String>,
    pub(crate) list: Vec<Case>,
}

#[derive(Deserialize)]
struct Header {
    version: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    system: Option<String>,
    #[serde(default)]
    case: Vec<Case>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    pub(crate) id: String,
    pub(crate) request: String,
    pub(crate) tool: Option<String>,
    #[serde(default)]
    no_tool: bool,
    #[serde(default)]
    arguments: Map<String, Value>,
    #[serde(default)]
    contains: BTreeMap<String, String>,
    pub(crate) bad_arguments: Option<Map<String, Value>>,
    #[serde(default)]
    pub(crate) then_stops: bool,
    pub(crate) result: Option<String>,
}

impl FromStr for Cases {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The version comes first: a later file may have fields that this one would refuse.
        let header: Header = toml::from_str(text).map_err(Error::cases)?;
        match header.version {
            Some(VERSION) => {}
            Some(other) => {
                return Err(Error::cases(format!(
                    "their version is {other}, and only {VERSION} is known"
                )));
            }
            None => return Err(Error::cases(format!("begin with `version = {VERSION}`"))),
        }
        let file: File = toml::from_str(text).map_err(Error::cases)?;
        if file.case.is_empty() {
            return Err(Error::cases("there is none; add a [[case]]"));
        }
        let mut ids = BTreeSet::new();
        for case in &file.case {
            if !ids.insert(&case.id) {
                return Err(case.error("two cases have this id"));
            }
            case.validate()?;
        }
        Ok(Self {
            system: file.system,
            list: file.case,
        })
    }
}

impl Cases {
    /// Finds a case that no model could pass, before any request is paid for. [`Eval::run`](crate::Eval::run)
    /// does so itself; call this to check several sets before the first is run.
    ///
    /// # Errors
    /// If a case names a tool or a parameter that is not there, expects a value that the schema
    /// refuses, or has `bad_arguments` that give no error. Those are tried, unless that could write.
    pub fn check(&self, tools: &ToolSet<'_>) -> Result<(), Error> {
        for case in &self.list {
            let Some(name) = &case.tool else { continue };
            let Some(tool) = tools.declaration(name) else {
                let names: Vec<_> = tools.declarations.iter().map(|tool| tool.name()).collect();
                let (set, names) = (&tools.name, names.join(", "));
                return Err(case.error(&format!("{set} has no tool {name:?}; it has {names}")));
            };
            case.check_expected(tool)?;
            if let Some(bad) = &case.bad_arguments
                && !tools.may_write(tool)
            {
                // The schema cannot tell: a tool may refuse a valid call, and a server take an invalid one.
                let call = Call::new(name.as_str(), json!(bad).to_string());
                if !tools.answer(&call, None)?.is_error {
                    return Err(case.nothing_to_recover_from());
                }
            }
        }
        Ok(())
    }
}

impl Case {
    pub(crate) fn error(&self, reason: &str) -> Error {
        Error::cases(format!("case {:?}: {reason}", self.id))
    }

    pub(crate) fn nothing_to_recover_from(&self) -> Error {
        self.error("its bad_arguments gave no error, so there is nothing to recover from")
    }

    fn check_expected(&self, tool: &Declaration) -> Result<(), Error> {
        let (name, input) = (tool.name(), tool.input_schema());
        let mut keys = self.arguments.keys().chain(self.contains.keys());
        if let Some(key) = keys.find(|key| schema::lacks(input, key)) {
            let known = raw::members(input.get("properties"));
            let known: Vec<_> = known.map(|(key, _)| key).collect();
            return Err(self.error(&format!(
                "{name} has no parameter {key:?}; it has {known:?}"
            )));
        }
        let mut keys = self.contains.keys();
        if let Some(key) = keys.find(|key| schema::is_never_text(input, key)) {
            return Err(self.error(&format!(
                "{key} is not text, so put it in `arguments` and not in `contains`"
            )));
        }
        let Some(checker) = schema::partial_checker(name, input) else {
            return Ok(());
        };
        for (key, wanted) in &self.arguments {
            if let Err(error) = checker.check(name, json!({key: wanted})) {
                return Err(self.error(&format!(
                    "it expects {key} = {wanted}, which the schema refuses. {error}"
                )));
            }
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), Error> {
        let about_a_call = !self.arguments.is_empty()
            || !self.contains.is_empty()
            || self.bad_arguments.is_some()
            || self.result.is_some()
            || self.then_stops;
        let reason = if self.request.trim().is_empty() {
            "its request is blank"
        } else if self.tool.is_some() == self.no_tool {
            "give either `tool = \"name\"` or `no_tool = true`"
        } else if self.no_tool && about_a_call {
            "with `no_tool`, give only `id` and `request`"
        } else if self.arguments.values().any(has_date) {
            "put dates and times in quotes, as JSON has none"
        } else {
            return Ok(());
        };
        Err(self.error(reason))
    }

    /// The first way in which a call is not what is expected, given its arguments as they were
    /// `sent` and once `checked`. Parameters that the case does not name may have any value.
    pub(crate) fn mismatch(&self, input: &Value, sent: &Value, checked: &Value) -> Option<String> {
        let [given, expected, defaults] = [checked, &json!(self.arguments), &json!({})]
            .map(|arguments| schema::with_defaults(input, arguments));
        let describe = |key: &String| match &given[key] {
            value if sent.get(key).is_some() || *value != defaults[key] => value.to_string(),
            Value::Null => "omitted".to_owned(),
            default => format!("omitted ({default} by default)"),
        };
        let unequal = (self.arguments.iter())
            .find(|(key, wanted)| {
                !equal(wanted, &given[key]) && !equal(&expected[key], &given[key])
            })
            .map(|(key, wanted)| format!("{key} is {}, not {wanted}", describe(key)));
        unequal.or_else(|| {
            let (key, part) = self.contains.iter().find(|(key, part)| {
                let text = given[key].as_str();
                !text.is_some_and(|text| text.to_lowercase().contains(&part.to_lowercase()))
            })?;
            Some(format!("{key} is {}, without {part:?}", describe(key)))
        })
    }
}

/// As `==`, but 2 and 2.0 are the same number.
fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            let same = |(key, a)| b.get(key).is_some_and(|b| equal(a, b));
            a.len() == b.len() && a.iter().all(same)
        }
        _ => a == b,
    }
}

/// The toml crate hands a bare date to serde as a table with a private key.
fn has_date(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_date),
        Value::Object(map) => {
            (map.iter()).any(|(key, value)| key.starts_with("$__toml") || has_date(value))
        }
        _ => false,
    }
}
