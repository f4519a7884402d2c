//! The tools under test, and how a call of one is answered.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde_json::{Map, Value};
use tool_runtime::{Call, Declaration, Outcome, Registry, ToolError};

use crate::error::{BoxError, Error};
use crate::fixture::Fixture;
use crate::play::{Played, Player};
use crate::{runtime, schema};

type Check<'a> = dyn Fn(&Call) -> Result<Value, ToolError> + Send + Sync + 'a;
type Runner<'a> = dyn Fn(&Call) -> Result<Answer, BoxError> + Send + Sync + 'a;
type Reword<'a> = dyn Fn(&str, &str) -> Option<String> + Send + Sync + 'a;
type Stage<'a> = dyn Fn(&Player<'_>) -> Result<Played, Error> + Send + Sync + 'a;

/// Named tools to measure. A tool that is not declared read-only is checked and never run, unless
/// [`run_writes`](Self::run_writes) says so. Until then, a set that has one plays no task.
///
/// ```
/// use tool_eval::ToolSet;
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Count the open orders.
/// # #[tool(read_only)]
/// # fn count_orders() -> u32 { 7 }
/// # let registry: Registry = Registry::new(tools![count_orders])?;
///
/// // The registry's own repairs, errors and results are measured.
/// let live = ToolSet::new("live", &registry, &());
///
/// // Nothing runs, and a valid call gets its case's `result`, or "Done.".
/// let declared = ToolSet::declared("declared", registry.declarations());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ToolSet<'a> {
    pub(crate) name: String,
    pub(crate) declarations: Vec<Declaration>,
    /// Where each name first stands in `declarations`.
    positions: HashMap<String, usize>,
    check: Arc<Check<'a>>,
    runner: Option<Arc<Runner<'a>>>,
    reword: Option<Arc<Reword<'a>>>,
    /// Where tasks are played.
    stage: Option<Arc<Stage<'a>>>,
    pub(crate) has_fixture: bool,
    pub(crate) checks_state: bool,
    pub(crate) writes: bool,
}

/// What a model reads after a call.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) text: String,
    pub(crate) is_error: bool,
    pub(crate) ran: bool,
    /// Set when the runtime answered, so that images and mapped names reach the model as in use.
    pub(crate) outcome: Option<Outcome>,
}

impl Answer {
    /// The call worked.
    pub fn result(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_error: false,
            ran: false,
            outcome: None,
        }
    }

    /// The call failed.
    pub fn error(text: impl Into<String>) -> Self {
        Self {
            is_error: true,
            ..Self::result(text)
        }
    }

    fn of(outcome: Outcome) -> Self {
        Self {
            text: outcome.text().to_owned(),
            is_error: outcome.is_error(),
            ran: false,
            outcome: Some(outcome),
        }
    }
}

impl<'a> ToolSet<'a> {
    /// A registry's tools. A single call runs on the calling thread, and a task on one of its own.
    /// The tools see the caller's tokio runtime if that is multi-threaded, and otherwise this crate's.
    pub fn new<C: Send + Sync + 'static>(
        name: impl Into<String>,
        registry: &'a Registry<C>,
        context: &'a C,
    ) -> Self {
        Self {
            name: name.into(),
            declarations: registry.declarations().to_vec(),
            positions: positions(registry.declarations()),
            check: Arc::new(|call| registry.check(call.tool(), call.arguments())),
            runner: Some(Arc::new(|call| {
                let outcome = registry.call_one(context, call.clone());
                Ok(Answer::of(runtime::block_on(
                    &runtime::for_tools()?,
                    outcome,
                )))
            })),
            stage: Some(Arc::new(|player| player.play(registry, context))),
            has_fixture: false,
            checks_state: false,
            reword: None,
            writes: false,
        }
    }

    /// Tools known only by their declarations. Calls are checked against the schemas, without repair.
    /// Where the runtime cannot enforce a schema, any JSON object passes.
    pub fn declared(name: impl Into<String>, declarations: &[Declaration]) -> Self {
        // One registry each, so that an odd schema does not turn off the check of the others.
        let checker = |tool: &Declaration| {
            let checker = schema::checker(tool.name(), tool.input_schema().clone())?;
            Some((tool.name().to_owned(), checker))
        };
        let checkers: HashMap<_, _> = declarations.iter().rev().filter_map(checker).collect();
        let check = move |call: &Call| {
            let name = call.tool();
            match checkers.get(name) {
                Some(checker) => checker.check(name, call.arguments()),
                None => raw_arguments(call),
            }
        };
        Self {
            name: name.into(),
            declarations: declarations.to_vec(),
            positions: positions(declarations),
            check: Arc::new(check),
            runner: None,
            stage: None,
            has_fixture: false,
            checks_state: false,
            reword: None,
            writes: false,
        }
    }

    /// Runs calls elsewhere, such as on an MCP server. It gets the tool's name and the arguments
    /// unchecked, so that its own errors are measured. An `Err` ends the whole run. Tasks do not use it:
    /// they need a [`fixture`](Self::fixture).
    ///
    /// ```
    /// # use tool_eval::{Answer, ToolSet};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Count the open orders.
    /// # #[tool(read_only)]
    /// # fn count_orders() -> u32 { 7 }
    /// # let registry: Registry = Registry::new(tools![count_orders])?;
    /// # let declarations = registry.declarations();
    /// let tools = ToolSet::declared("remote", declarations).runner(|tool, _arguments| {
    ///     Ok(match tool {
    ///         "count_orders" => Answer::result("7"),
    ///         _ => Answer::error("There is no such tool."),
    ///     })
    /// });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn runner(
        mut self,
        run: impl Fn(&str, &Value) -> Result<Answer, BoxError> + Send + Sync + 'a,
    ) -> Self {
        self.runner = Some(Arc::new(move |call| match raw_arguments(call) {
            Ok(arguments) => run(call.tool(), &arguments),
            Err(error) => Ok(Answer::error(error.to_string())),
        }));
        // A task must not run the registry that the runner has replaced.
        self.stage = self.stage.filter(|_| self.has_fixture);
        self
    }

    /// Plays each trial of a task on an application of its own. Single-call cases do not use it.
    #[must_use]
    pub fn fixture<C: Sync + 'static>(mut self, fixture: Fixture<'a, C>) -> Self {
        (self.has_fixture, self.checks_state) = (true, fixture.check.is_some());
        self.stage = Some(Arc::new(move |player| fixture.play(player)));
        self
    }

    /// Replaces the text of errors, to measure one wording against another. `reword` gets the tool's
    /// name and the arguments as JSON text; `None` keeps the error. Name each wording's set differently.
    ///
    /// ```
    /// # use tool_eval::ToolSet;
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Count the open orders.
    /// # #[tool(read_only)]
    /// # fn count_orders() -> u32 { 7 }
    /// # let registry: Registry = Registry::new(tools![count_orders])?;
    /// let terse = ToolSet::new("terse errors", &registry, &())
    ///     .reword_errors(|_tool, _arguments| Some("Invalid input.".to_owned()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn reword_errors(
        mut self,
        reword: impl Fn(&str, &str) -> Option<String> + Send + Sync + 'a,
    ) -> Self {
        self.reword = Some(Arc::new(reword));
        self
    }

    /// Whether tools that are not declared read-only really run, with whatever the model sends.
    #[must_use]
    pub fn run_writes(mut self, run: bool) -> Self {
        self.writes = run;
        self
    }

    pub(crate) fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.declarations.get(*self.positions.get(name)?)
    }

    pub(crate) fn stage(&self) -> Result<&Stage<'a>, Error> {
        let reason = match (&self.stage, &self.reword) {
            (Some(stage), None) => return Ok(&**stage),
            (Some(_), Some(_)) => "its errors are reworded, which only single-call cases support",
            (None, _) if self.runner.is_some() => "a task needs a registry; give it a `Fixture`",
            (None, _) => {
                "it has only declarations, and a task runs its tools; give a live server (--mcp), a registry or a `Fixture`"
            }
        };
        Err(Error::tools(format!(
            "{} cannot play a task: {reason}",
            self.name
        )))
    }

    /// The arguments that would run.
    pub(crate) fn check(&self, call: &Call) -> Result<Value, ToolError> {
        (self.check)(call)
    }

    /// Whether a call of `tool` could really change something.
    pub(crate) fn may_write(&self, tool: &Declaration) -> bool {
        self.writes && self.runner.is_some() && !tool.is_read_only()
    }

    /// The settings that change the answers, which go into a trace's fingerprint.
    pub(crate) fn mode(&self) -> [bool; 3] {
        [self.runner.is_some(), self.reword.is_some(), self.writes]
    }

    /// `canned` stands in for the result of a valid call.
    pub(crate) fn answer(&self, call: &Call, canned: Option<&str>) -> Result<Answer, Error> {
        let tool = self.declaration(call.tool());
        let may_run = tool.is_some_and(|tool| self.writes || tool.is_read_only());
        let runner = self.runner.as_ref().filter(|_| may_run);
        let answer = match (self.check(call), canned, runner) {
            (Ok(_), Some(result), _) => Answer::result(result),
            (_, _, Some(run)) => Answer {
                ran: true,
                ..run(call).map_err(|cause| Error::tools(format!("{}: {cause}", call.tool())))?
            },
            (Err(error), _, None) => Answer::of(Outcome::refused(call, error)),
            (Ok(_), None, None) => Answer::result("Done."),
        };
        let reword = self.reword.as_ref().filter(|_| answer.is_error);
        let text = reword.and_then(|reword| reword(call.tool(), &call.arguments().to_string()));
        Ok(match text {
            Some(text) => Answer {
                ran: answer.ran,
                ..Answer::error(text)
            },
            None => answer,
        })
    }
}

impl fmt::Debug for ToolSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("ToolSet").field("name", &self.name))
            .field("run_writes", &self.writes)
            .finish_non_exhaustive()
    }
}

fn positions(declarations: &[Declaration]) -> HashMap<String, usize> {
    let all = declarations.iter().enumerate().rev();
    all.map(|(at, tool)| (tool.name().to_owned(), at)).collect()
}

/// The arguments as the model sent them, without validation or repair.
pub(crate) fn raw_arguments(call: &Call) -> Result<Value, ToolError> {
    serde_json::from_str::<Map<String, Value>>(&call.arguments().to_string())
        .map(Value::Object)
        .map_err(|_| ToolError::invalid_arguments("The arguments are not one JSON object."))
}
