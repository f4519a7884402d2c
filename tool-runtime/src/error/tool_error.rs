use std::borrow::Cow;
use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tool_schema::validate::Report;

use super::kind::ErrorKind;

type Cause = Box<dyn Error + Send + Sync>;

/// An error that is written for the model: it has a code, says what happened, and says what to do next.
///
/// Return it from a tool, or map your own error type to it with [`#[derive(ToolError)]`](derive@crate::ToolError). Its
/// `Display` is the text that the model reads, and it serializes to the same facts as JSON.
///
/// ```
/// use tool_runtime::{Registry, ToolError, tool, tools};
///
/// /// Give the status of an order.
/// #[tool(read_only)]
/// fn get_status(
///     /// The order's number.
///     order: u32,
/// ) -> Result<&'static str, ToolError> {
///     match order {
///         42 => Ok("shipped"),
///         _ => Err(ToolError::not_found("No order has that number.").with_hint("Ask for the receipt.")),
///     }
/// }
///
/// # pollster::block_on(async {
/// let registry = Registry::new(tools![get_status])?;
/// let outcome = registry.call(&(), "get_status", r#"{"order": 17}"#).await;
/// assert_eq!(outcome.text(), "NOT_FOUND: No order has that number.\nAsk for the receipt.");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
///
/// An underlying cause stays in [`source`](Error::source), for your logs. The model does not see it, unless you turn on
/// [`reveal_errors`](crate::RegistryBuilder::reveal_errors). See [errors](crate::manual::errors) for more.
#[derive(Debug, Clone)]
pub struct ToolError(pub(crate) Box<Parts>);

/// Part of the stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub(crate) kind: ErrorKind,
    pub(crate) code: Option<String>,
    /// `None` stands for the fixed sentence that hides a cause.
    pub(crate) message: Option<String>,
    pub(crate) hint: Option<String>,
    pub(crate) retryable: Option<bool>,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) did_you_mean: Vec<String>,
    pub(crate) use_instead: Option<String>,
    pub(crate) problems: Vec<Problem>,
    #[serde(skip)]
    pub(crate) source: Option<Arc<dyn Error + Send + Sync>>,
    pub(crate) stage: Stage,
    /// Whether `map_error` has resolved its `use_instead` and applied `reveal_errors`.
    #[serde(skip)]
    pub(crate) mapped: bool,
}

/// How far the call had come, which decides whether the model must check before it repeats it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    NotRun,
    Ran { safe_to_repeat: bool },
}

/// One thing that is wrong with a call's arguments. [`ToolError::problems`] lists them.
///
/// ```
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Book seats.
/// # #[tool(writes, allow(missing_docs))] fn book(#[arg(range = 1..=8)] seats: u8) {}
/// let registry: Registry = Registry::new(tools![book])?;
/// let error = registry.check("book", r#"{"seats": 12}"#).unwrap_err();
/// let problem = &error.problems()[0];
/// assert_eq!((problem.path(), problem.message()), ("seats", "12 is above the maximum, 8."));
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub(crate) path: String,
    pub(crate) message: String,
}

impl Problem {
    /// Where it is, such as `parcels[0].weight`; empty for the arguments as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What was sent, and what is allowed.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl ToolError {
    /// An error of any kind. The model reads `message`, so keep internals out of it.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::bare(kind).with_message(message)
    }

    fn bare(kind: ErrorKind) -> Self {
        Self(Box::new(Parts {
            kind,
            code: None,
            message: None,
            hint: None,
            retryable: None,
            retry_after: None,
            did_you_mean: Vec::new(),
            use_instead: None,
            problems: Vec::new(),
            source: None,
            mapped: false,
            stage: Stage::Ran {
                safe_to_repeat: false,
            },
        }))
    }

    /// The refusal of a call whose arguments have the problems in `report`.
    pub(crate) fn from_report(tool: &str, mut report: Report) -> Self {
        let more = if report.has_more() {
            " There are more problems than these."
        } else {
            ""
        };
        let mut error = Self::invalid_arguments(format!("{tool} was not run.{more}"));
        if report.is_tool_fault {
            let message =
                format!("{tool} was not run, through a fault in the tool and not in your call.");
            error = Self::new(ErrorKind::Unknown, message)
                .with_code("tool_fault")
                .with_retryable(false);
        }
        report.problems.dedup();
        let problems = report.problems.into_iter();
        error.0.problems = problems
            .map(|(path, message)| Problem { path, message })
            .collect();
        error.at(Stage::NotRun)
    }

    /// The arguments fit the schema but are still wrong, such as an end date before the start date. Nothing happened.
    pub fn invalid_arguments(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArguments, message)
    }

    /// Something that the arguments name does not exist. Nothing happened.
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    /// The present state does not allow this, such as cancelling an order that has shipped. Nothing happened.
    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    /// The user may not do this. Nothing happened, and the model is told to stop and not to try another way.
    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Forbidden, message)
    }

    /// There were too many calls. Nothing happened, and the model is told to try again.
    pub fn rate_limited(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::RateLimited, message)
    }

    /// A service is down. Nothing happened, and the model is told to try again.
    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    /// No answer came in time; a write may have taken effect.
    pub fn timeout(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Timeout, message)
    }

    /// The database failed. The model gets a fixed sentence, and `cause` is kept for your logs.
    ///
    /// Pass it to `map_err`. If `cause` is a `ToolError`, or has one among its sources, that error is returned instead.
    ///
    /// ```
    /// # use std::error::Error;
    /// # use tool_runtime::ToolError;
    /// let query: Result<u32, _> = Err(std::io::Error::other("bad password for db.internal"));
    /// let error = query.map_err(ToolError::database_error).unwrap_err();
    /// assert_eq!(error.message(), "The tool's database failed.");
    /// assert_eq!(error.source().unwrap().to_string(), "bad password for db.internal");
    /// ```
    pub fn database_error(cause: impl Into<Cause>) -> Self {
        Self::hiding(ErrorKind::DatabaseError, cause.into())
    }

    /// Something unexpected failed. The model gets a fixed sentence, and `cause` is kept for your logs.
    ///
    /// Pass it to `map_err`. If `cause` is a `ToolError`, or has one among its sources, that error is returned instead.
    ///
    /// ```
    /// # use tool_runtime::ToolError;
    /// let error = "many".parse::<u32>().map_err(ToolError::unknown).unwrap_err();
    /// assert_eq!(error.message(), "The tool failed unexpectedly.");
    /// ```
    pub fn unknown(cause: impl Into<Cause>) -> Self {
        Self::hiding(ErrorKind::Unknown, cause.into())
    }

    fn hiding(kind: ErrorKind, cause: Cause) -> Self {
        Self::find_in(&*cause).unwrap_or_else(|| Self::bare(kind).with_source(cause))
    }

    pub(crate) fn find_in(error: &(dyn Error + 'static)) -> Option<Self> {
        chain(error).find_map(|error| error.downcast_ref::<Self>().cloned())
    }

    /// Sets what the model is told happened.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = Some(message.into()).filter(|message| !message.trim().is_empty());
        self
    }

    /// Sets a more specific code, which the model reads in place of the kind's.
    ///
    /// ```
    /// # use tool_runtime::{ErrorKind, ToolError};
    /// let error = ToolError::conflict("Order 42 has shipped.").with_code("already_shipped");
    /// assert!(error.to_string().starts_with("ALREADY_SHIPPED: Order 42 has shipped."));
    /// assert_eq!(error.kind(), ErrorKind::Conflict);
    /// ```
    #[must_use]
    pub fn with_code(mut self, code: impl Into<String>) -> Self {
        self.0.code = Some(code.into());
        self
    }

    /// Tells the model what to do next, in place of the kind's general advice.
    ///
    /// A `forbidden` error still tells it to stop, and a write that may have taken effect still tells it to check.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Tells the model to call another tool.
    ///
    /// Give the name that the tool was declared with: the registry applies any prefix or renaming. The advice is
    /// dropped if the registry or view has no such tool.
    ///
    /// ```
    /// # use tool_runtime::ToolError;
    /// let error = ToolError::not_found("No customer has that id.").with_use_instead("search_customers");
    /// assert_eq!(error.hint(), "Use search_customers instead.");
    /// ```
    #[must_use]
    pub fn with_use_instead(mut self, tool: impl Into<String>) -> Self {
        self.0.use_instead = Some(tool.into());
        self
    }

    /// Suggests values that are close to the one that was sent. The model sees the first ten.
    ///
    /// ```
    /// # use tool_runtime::ToolError;
    /// let error = ToolError::not_found("No city is named Brset.").with_did_you_mean(["Brest"]);
    /// assert!(error.to_string().contains(r#"Did you mean "Brest"?"#));
    /// ```
    #[must_use]
    pub fn with_did_you_mean(mut self, values: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.did_you_mean = values.into_iter().map(Into::into).collect();
        self
    }

    /// Tells the model how long to wait before it tries again, rounded up to whole seconds.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tool_runtime::ToolError;
    /// let error = ToolError::rate_limited("Too many searches.").with_retry_after(Duration::from_secs(30));
    /// assert_eq!(error.hint(), "Try again in 30 seconds.");
    /// ```
    #[must_use]
    pub fn with_retry_after(mut self, wait: Duration) -> Self {
        self.0.retry_after = Some(wait);
        self
    }

    /// Sets whether the same call may work later, which the kind otherwise decides.
    #[must_use]
    pub fn with_retryable(mut self, retryable: bool) -> Self {
        self.0.retryable = Some(retryable);
        self
    }

    /// Attaches a cause for your logs, which [`source`](Error::source) gives back. It is not part of the model's text.
    #[must_use]
    pub fn with_source(mut self, cause: impl Into<Cause>) -> Self {
        self.0.source = Some(cause.into().into());
        self
    }

    pub(crate) fn at(mut self, stage: Stage) -> Self {
        self.0.stage = stage;
        self
    }

    /// The kind.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The code from [`with_code`](Self::with_code), or else the kind's, such as `not_found`.
    pub fn code(&self) -> &str {
        self.0.code.as_deref().unwrap_or(self.0.kind.as_str())
    }

    /// What happened.
    pub fn message(&self) -> &str {
        self.0.message.as_deref().unwrap_or(match self.0.kind {
            ErrorKind::DatabaseError => "The tool's database failed.",
            _ => "The tool failed unexpectedly.",
        })
    }

    /// Whether the very same call may work later.
    pub fn is_retryable(&self) -> bool {
        let safe_to_repeat = self.0.stage
            != Stage::Ran {
                safe_to_repeat: false,
            };
        self.0
            .retryable
            .unwrap_or(self.0.kind.is_retryable(safe_to_repeat))
    }

    /// How long to wait before trying again, where that is known.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// Values or tool names that are close to the one that was sent.
    pub fn did_you_mean(&self) -> &[String] {
        &self.0.did_you_mean
    }

    /// The tool to call instead.
    pub fn use_instead(&self) -> Option<&str> {
        self.0.use_instead.as_deref()
    }

    /// What is wrong with the arguments, if they failed validation. There are ten problems at most.
    pub fn problems(&self) -> &[Problem] {
        &self.0.problems
    }

    /// The hidden cause and its own causes, on one line.
    pub(crate) fn cause_text(&self) -> Option<String> {
        let mut causes: Vec<_> = chain(self.source()?).map(ToString::to_string).collect();
        causes.dedup();
        Some(causes.join(": "))
    }

    /// Whether the tool's function started and may have done some of its work, as after a timeout or a panic.
    pub fn may_have_taken_effect(&self) -> bool {
        self.0.kind.may_have_taken_effect() && matches!(self.0.stage, Stage::Ran { .. })
    }
}

/// `error` and its causes.
pub(crate) fn chain<'e>(
    error: &'e (dyn Error + 'static),
) -> impl Iterator<Item = &'e (dyn Error + 'static)> {
    let next = |&error: &&'e (dyn Error + 'static)| match error.downcast_ref::<std::io::Error>() {
        // `io::Error::source` skips the error that it wraps.
        Some(io) => io.get_ref().map(|inner| inner as &(dyn Error + 'static)),
        None => error.source(),
    };
    std::iter::successors(Some(error), next).take(64)
}

impl Error for ToolError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0
            .source
            .as_deref()
            .map(|source| source as &(dyn Error + 'static))
    }
}

/// Text is taken to be written for the model, and is shown.
impl From<String> for ToolError {
    fn from(message: String) -> Self {
        Self::new(ErrorKind::Unknown, message)
    }
}

impl From<&str> for ToolError {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Cow<'_, str>> for ToolError {
    fn from(message: Cow<'_, str>) -> Self {
        message.into_owned().into()
    }
}

impl From<Infallible> for ToolError {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}
