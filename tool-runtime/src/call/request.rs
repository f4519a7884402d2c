use std::sync::Arc;

use super::arguments::Arguments;
use super::cancel::Cancel;
use super::options::CallOptions;
use super::pending::Decision;
use super::progress::Progress;
use crate::error::ToolError;

/// A model's call, with what the host knows about it.
#[derive(Debug, Clone)]
pub struct Call {
    tool: String,
    arguments: Arguments<'static>,
    pub(crate) options: CallOptions,
}

impl Call {
    /// A call to the tool of this name.
    pub fn new<'a>(tool: impl Into<String>, arguments: impl Into<Arguments<'a>>) -> Self {
        Self {
            tool: tool.into(),
            arguments: arguments.into().into_owned(),
            options: CallOptions::default(),
        }
    }

    /// Sets the id that the model API gave the call. The outcome carries it back.
    #[must_use]
    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        self.options.id = Some(id.into().into());
        self
    }

    /// Sets an idempotency key, which identifies the write in place of its arguments. The same key again
    /// gives the first result, and with other arguments it is a `conflict`.
    ///
    /// The key lasts for the tool's `once`, or else for a day. It needs a registry with a scope,
    /// and has no effect on a read-only tool.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        self.options.key = Some(key.into().into());
        self
    }

    /// As [`Registry::resume`](crate::Registry::resume), for a host that needs an id, progress or
    /// cancellation on the resumed call. The tool and the arguments must be those that `token` holds,
    /// and so must the idempotency key if both calls have one.
    #[must_use]
    pub fn with_decision(mut self, token: impl Into<String>, decision: Decision) -> Self {
        self.options.decision = Some(Arc::new((token.into(), decision)));
        self
    }

    /// Receives what the tool reports through [`CallInfo::report`](crate::CallInfo::report).
    #[must_use]
    pub fn with_progress(mut self, receive: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.options.progress = Some(Arc::new(receive));
        self
    }

    /// Lets the host stop the call.
    #[must_use]
    pub fn with_cancel(mut self, cancel: Cancel) -> Self {
        self.options.cancel = Some(cancel);
        self
    }

    /// Awaits `gate` once every guard has let the call through, just before its function starts. An
    /// error refuses the call.
    #[must_use]
    pub fn with_gate<F: Future<Output = Result<(), ToolError>> + Send + 'static>(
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
