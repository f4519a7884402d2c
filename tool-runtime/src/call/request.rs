use std::sync::Arc;

use super::arguments::Arguments;
use super::cancel::Cancel;
use super::options::CallOptions;
use super::pending::Decision;
use super::progress::Progress;
use crate::error::ToolError;
use crate::platform::MaybeSend;

/// A model's call to a tool, with the options that the application adds to it.
///
/// Run one with [`Registry::call_one`](crate::Registry::call_one), or all those of a model's turn with
/// [`Registry::call_all`](crate::Registry::call_all).
///
/// ```
/// # use tool_runtime::{Call, Cancel};
/// let cancel = Cancel::new();
/// let call = Call::new("book", r#"{"seats": 2}"#)
///     .with_id("call_1")
///     .with_cancel(cancel.clone());
/// assert_eq!((call.tool(), call.id()), ("book", Some("call_1")));
/// ```
#[derive(Debug, Clone)]
pub struct Call {
    tool: String,
    arguments: Arguments<'static>,
    pub(crate) options: CallOptions,
}

impl Call {
    /// A call to the tool of this name. `arguments` is JSON text or a `Value`, and is not validated until the call
    /// runs.
    pub fn new<'a>(tool: impl Into<String>, arguments: impl Into<Arguments<'a>>) -> Self {
        Self {
            tool: tool.into(),
            arguments: arguments.into().into_owned(),
            options: CallOptions::default(),
        }
    }

    /// Sets the id that the model API gave the call. [`Outcome::call_id`](crate::Outcome::call_id) gives it back.
    #[must_use]
    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        self.options.id = Some(id.into().into());
        self
    }

    /// Sets an idempotency key, so that a retry does not repeat the write.
    ///
    /// A later call to this tool with the same key gets the first call's result. If its arguments differ, it gets a
    /// `conflict` error. The key is remembered for the tool's `once` window, or else for a day. It needs a registry
    /// with a [scope](crate::RegistryBuilder::scope), and has no effect on a read-only tool.
    ///
    /// ```
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// # /// Book seats.
    /// # #[tool(writes, allow(missing_docs))] fn book(seats: u8) {}
    /// # pollster::block_on(async {
    /// let registry = Registry::builder().tools(tools![book]).single_user().build()?;
    /// let call = Call::new("book", r#"{"seats": 2}"#).with_key("request-17");
    ///
    /// assert!(!registry.call_one(&(), call.clone()).await.is_replay());
    /// assert!(registry.call_one(&(), call).await.is_replay());
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    #[must_use]
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        self.options.key = Some(key.into().into());
        self
    }

    /// Attaches a person's decision, so that running this call does what [`Registry::resume`](crate::Registry::resume)
    /// does. Use it when the resumed call needs its own id, progress callback or cancellation token.
    ///
    /// The tool and the arguments must be those of the [`Pending`](crate::Pending) call, and so must the idempotency
    /// key if both calls have one.
    ///
    /// ```
    /// # use tool_runtime::{Call, Decision, Registry, tool, tools};
    /// # /// Delete the notes.
    /// # #[tool(destructive, confirm)] fn delete_notes() {}
    /// # pollster::block_on(async {
    /// # let registry = Registry::builder().tools(tools![delete_notes]).single_user().build()?;
    /// # let held = registry.call(&(), "delete_notes", "{}").await;
    /// # let pending = held.pending().unwrap();
    /// let call = Call::new(pending.tool(), pending.arguments())
    ///     .with_decision(pending.token(), Decision::Approve)
    ///     .with_id("call_2");
    /// assert_eq!(registry.call_one(&(), call).await.text(), "Done.");
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    #[must_use]
    pub fn with_decision(mut self, token: impl Into<String>, decision: Decision) -> Self {
        self.options.decision = Some(Arc::new((token.into(), decision)));
        self
    }

    /// Sets a callback for the reports that the tool sends with [`CallInfo::report`](crate::CallInfo::report).
    ///
    /// The tool waits while the callback runs, so keep it quick.
    ///
    /// ```
    /// # use tool_runtime::{Call, CallInfo, Progress, Registry, tool, tools};
    /// /// Rebuild the search index.
    /// #[tool(writes)]
    /// fn reindex(#[call] call: &CallInfo) {
    ///     call.report(Progress::new(1).with_total(2));
    /// }
    ///
    /// # pollster::block_on(async {
    /// let (sender, reports) = std::sync::mpsc::channel();
    /// let call = Call::new("reindex", "{}").with_progress(move |progress| {
    ///     let _ = sender.send(progress);
    /// });
    /// Registry::new(tools![reindex])?.call_one(&(), call).await;
    /// assert_eq!(reports.try_recv().unwrap().done(), 1.0);
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    #[must_use]
    pub fn with_progress(mut self, receive: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.options.progress = Some(Arc::new(receive));
        self
    }

    /// Sets a token with which the application can stop the call. [`Cancel`] has an example.
    #[must_use]
    pub fn with_cancel(mut self, cancel: Cancel) -> Self {
        self.options.cancel = Some(cancel);
        self
    }

    /// Sets a last async check, which runs just before the tool's function. If it returns an error, the function does
    /// not run, and the model gets that error.
    ///
    /// It runs after the hooks and any approval have let the call through. Use it for a step that a refused or pending
    /// call must not take, such as saving that a write is about to start.
    ///
    /// ```
    /// # use tool_runtime::{Call, Registry, ToolError, tool, tools};
    /// # /// Add a note.
    /// # #[tool(writes)] fn add_note() {}
    /// # pollster::block_on(async {
    /// let call = Call::new("add_note", "{}")
    ///     .with_gate(|| async { Err(ToolError::unavailable("The journal is full.")) });
    /// let outcome = Registry::new(tools![add_note])?.call_one(&(), call).await;
    /// assert_eq!(outcome.error().unwrap().message(), "The journal is full.");
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    #[must_use]
    pub fn with_gate<F: Future<Output = Result<(), ToolError>> + MaybeSend + 'static>(
        mut self,
        gate: impl Fn() -> F + Send + Sync + 'static,
    ) -> Self {
        self.options.gate = Some(Arc::new(move || Box::pin(gate())));
        self
    }

    /// The tool's name, as the model sent it.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The arguments, as the model sent them.
    pub fn arguments(&self) -> &Arguments<'static> {
        &self.arguments
    }

    /// The id that the model API gave the call.
    pub fn id(&self) -> Option<&str> {
        self.options.id.as_deref()
    }
}
