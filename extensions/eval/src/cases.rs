//! The file of cases, and what each one expects.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tool_runtime::Call;

use crate::error::Error;
use crate::pattern::Pattern;
use crate::task::Task;
use crate::tool_set::ToolSet;

const VERSION: i64 = 1;

/// Requests, each with the call that it should lead to, or with all that a whole task should do.
/// Parse them from TOML.
///
/// ```
/// let cases: tool_eval::Cases = r#"
///     version = 1
///
///     [[case]]
///     id = "greeting"
///     request = "Good morning!"
///     no_tool = true
///
///     [[task]]
///     id = "count"
///     request = "How many orders are open?"
///     must_call = [{ tool = "count_orders" }]
///     answer_contains = ["7"]
/// "#.parse()?;
/// # Ok::<(), tool_eval::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Cases {
    pub(crate) system: Option<String>,
    pub(crate) list: Vec<Case>,
    pub(crate) tasks: Vec<Task>,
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
    #[serde(default)]
    task: Vec<Task>,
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
        if file.case.is_empty() && file.task.is_empty() {
            return Err(Error::cases("there is none; add a [[case]] or a [[task]]"));
        }
        let mut ids = BTreeSet::new();
        for case in &file.case {
            if !ids.insert(&case.id) {
                return Err(case.error("two cases have this id"));
            }
            case.validate()?;
        }
        for task in &file.task {
            if !ids.insert(&task.id) {
                return Err(task.error("two cases have this id"));
            }
            task.validate()?;
        }
        Ok(Self {
            system: file.system,
            list: file.case,
            tasks: file.task,
        })
    }
}

impl Cases {
    /// Finds a case that no model could pass, before any request is paid for. [`Eval::run`](crate::Eval::run)
    /// does so itself; call this to check several sets before the first is run.
    ///
    /// ```
    /// # use tool_eval::{Cases, ToolSet};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Count the open orders.
    /// # #[tool(read_only)]
    /// # fn count_orders() -> u32 { 7 }
    /// # let registry: Registry = Registry::new(tools![count_orders])?;
    /// let cases: Cases = r#"
    ///     version = 1
    ///     case = [{ id = "count", request = "How many orders are open?", tool = "count_order" }]
    /// "#
    /// .parse()?;
    ///
    /// let error = cases.check(&ToolSet::new("shop", &registry, &())).unwrap_err();
    /// assert!(error.to_string().ends_with(r#"shop has no tool "count_order"; it has count_orders"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// An unknown parameter is not caught where the schema expressly allows others, or has a union, `allOf`,
    /// `$ref` or `patternProperties` at its top. If a tool would really write, a mistake in `bad_arguments`
    /// shows only at its trial.
    ///
    /// # Errors
    /// If a case names a tool or a parameter that is not there, expects a value that the schema
    /// refuses, or has `bad_arguments` that give no error. Those are tried, unless that could write.
    /// Also if there is a task, and the set cannot run its tools, or has one that writes and may not.
    pub fn check(&self, tools: &ToolSet<'_>) -> Result<(), Error> {
        for task in &self.tasks {
            tools.stage()?;
            task.check(&tools.name, &tools.declarations, tools.writes)?;
        }
        for case in &self.list {
            let Some(call) = case.pattern() else { continue };
            let tool = call.check(&tools.name, &tools.declarations);
            let tool = tool.map_err(|reason| case.error(&reason))?;
            if let Some(bad) = &case.bad_arguments
                && !tools.may_write(tool)
            {
                // The schema cannot tell: a tool may refuse a valid call, and a server take an invalid one.
                let call = Call::new(tool.name(), json!(bad).to_string());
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

    /// The call that is expected, if one is.
    pub(crate) fn pattern(&self) -> Option<Pattern> {
        Some(Pattern {
            tool: self.tool.clone()?,
            arguments: self.arguments.clone(),
            contains: self.contains.clone(),
            may_fail: false,
        })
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
        } else if self.pattern().is_some_and(|call| call.has_date()) {
            "put dates and times in quotes, as JSON has none"
        } else {
            return Ok(());
        };
        Err(self.error(reason))
    }
}
