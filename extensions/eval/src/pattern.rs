//! A call that a case or a task names: its tool, and some of its arguments.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tool_runtime::Declaration;
use tool_schema::raw;

use crate::schema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a call, as in { tool = \"name\" }")]
pub(crate) struct Pattern {
    pub(crate) tool: String,
    #[serde(default)]
    pub(crate) arguments: Map<String, Value>,
    #[serde(default)]
    pub(crate) contains: BTreeMap<String, String>,
    /// Whether a call counts although it was denied or failed.
    #[serde(default)]
    pub(crate) may_fail: bool,
}

impl Pattern {
    pub(crate) fn is_any_call_of(&self, tool: &str) -> bool {
        self.tool == tool && self.arguments.is_empty() && self.contains.is_empty()
    }

    pub(crate) fn has_date(&self) -> bool {
        self.arguments.values().any(has_date)
    }

    /// Its tool in the set named `set`, or why no call could match it.
    pub(crate) fn check<'a>(
        &self,
        set: &str,
        tools: &'a [Declaration],
    ) -> Result<&'a Declaration, String> {
        let name = &self.tool;
        let Some(tool) = tools.iter().find(|tool| tool.name() == name) else {
            let names = Vec::from_iter(tools.iter().map(Declaration::name)).join(", ");
            return Err(format!("{set} has no tool {name:?}; it has {names}"));
        };
        self.check_expected(tool).map(|()| tool)
    }

    fn check_expected(&self, tool: &Declaration) -> Result<(), String> {
        let (name, input) = (tool.name(), tool.input_schema());
        let mut keys = self.arguments.keys().chain(self.contains.keys());
        if let Some(key) = keys.find(|key| schema::lacks(input, key)) {
            let known = raw::members(input.get("properties"));
            let known: Vec<_> = known.map(|(key, _)| key).collect();
            return Err(format!("{name} has no parameter {key:?}; it has {known:?}"));
        }
        let mut keys = self.contains.keys();
        if let Some(key) = keys.find(|key| schema::is_never_text(input, key)) {
            return Err(format!(
                "{key} is not text, so put it in `arguments` and not in `contains`"
            ));
        }
        let Some(checker) = schema::partial_checker(name, input) else {
            return Ok(());
        };
        for (key, wanted) in &self.arguments {
            if let Err(error) = checker.check(name, json!({key: wanted})) {
                return Err(format!(
                    "it expects {key} = {wanted}, which the schema refuses. {error}"
                ));
            }
        }
        Ok(())
    }

    /// The first way in which a call is not what is expected, given its arguments as they were
    /// `sent` and once `checked`. Parameters that it does not name may have any value.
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

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tool)?;
        if !self.arguments.is_empty() {
            write!(f, " {}", json!(self.arguments))?;
        }
        (self.contains.iter()).try_for_each(|(key, part)| write!(f, " with {part:?} in {key}"))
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
