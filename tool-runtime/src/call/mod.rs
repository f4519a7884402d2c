//! One call: what the host sends, what the function can see of it, and what comes back.

mod arguments;
mod cancel;
mod info;
mod outcome;

use std::fmt;
use std::sync::Arc;

use crate::Decision;

pub use arguments::Arguments;
pub(crate) use arguments::Form;
pub use cancel::Cancel;
pub(crate) use cancel::thrown;
pub use info::{CallInfo, Progress};
pub(crate) use outcome::Body;
pub use outcome::Outcome;

/// A model's call, with what the host knows about it.
#[derive(Debug, Clone)]
pub struct Call {
    tool: String,
    arguments: Arguments<'static>,
    pub(crate) host: Host,
}

/// The parts of a call that come from the host, never from the model's arguments.
#[derive(Clone, Default)]
pub(crate) struct Host {
    pub(crate) id: Option<Arc<str>>,
    pub(crate) key: Option<Arc<str>>,
    /// A confirmation's token, and the person's answer.
    pub(crate) decision: Option<Arc<(String, Decision)>>,
    pub(crate) cancel: Option<Cancel>,
    pub(crate) progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Call {
    /// A call to the tool of this name.
    pub fn new<'a>(tool: impl Into<String>, arguments: impl Into<Arguments<'a>>) -> Self {
        Self {
            tool: tool.into(),
            arguments: arguments.into().into_owned(),
            host: Host::default(),
        }
    }

    /// Sets the id that the model API gave the call. The outcome carries it back.
    #[must_use]
    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        self.host.id = Some(id.into().into());
        self
    }

    /// Names this attempt at a write, in place of its arguments. The same key again gives the first
    /// result, and with other arguments it is a `conflict`.
    ///
    /// The key lasts for the tool's `once`, or else for a day. It needs a registry with a scope,
    /// and has no effect on a read-only tool.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        self.host.key = Some(key.into().into());
        self
    }

    /// As [`Registry::resume`](crate::Registry::resume), for a host that needs an id, progress or
    /// cancellation on the resumed call. The tool and the arguments must be those that `token` holds.
    #[must_use]
    pub fn with_decision(mut self, token: impl Into<String>, decision: Decision) -> Self {
        self.host.decision = Some(Arc::new((token.into(), decision)));
        self
    }

    /// Receives what the tool reports through [`CallInfo::report`].
    #[must_use]
    pub fn with_progress(mut self, receive: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.host.progress = Some(Arc::new(receive));
        self
    }

    /// Lets the host stop the call.
    #[must_use]
    pub fn with_cancel(mut self, cancel: Cancel) -> Self {
        self.host.cancel = Some(cancel);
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
        self.host.id.as_deref()
    }
}

impl Host {
    pub(crate) const NONE: Self = Self {
        id: None,
        key: None,
        decision: None,
        cancel: None,
        progress: None,
    };

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("id", &self.id)
            .field("cancel", &self.cancel)
            .finish_non_exhaustive()
    }
}
