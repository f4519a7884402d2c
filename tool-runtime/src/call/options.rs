use std::fmt;
use std::sync::Arc;

use super::cancel::Cancel;
use super::pending::Decision;
use super::progress::Progress;
use crate::error::ToolError;
use crate::platform::BoxFuture;

type Gate = dyn Fn() -> BoxFuture<'static, Result<(), ToolError>> + Send + Sync;

/// The parts of a call that come from the host, never from the model's arguments.
#[derive(Clone, Default)]
pub(crate) struct CallOptions {
    pub(crate) id: Option<Arc<str>>,
    pub(crate) key: Option<Arc<str>>,
    /// A confirmation's token, and the person's answer.
    pub(crate) decision: Option<Arc<(String, Decision)>>,
    pub(crate) cancel: Option<Cancel>,
    pub(crate) progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub(crate) gate: Option<Arc<Gate>>,
}

impl CallOptions {
    pub(crate) const NONE: Self = Self {
        id: None,
        key: None,
        decision: None,
        cancel: None,
        progress: None,
        gate: None,
    };

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }
}

impl fmt::Debug for CallOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallOptions")
            .field("id", &self.id)
            .field("cancel", &self.cancel)
            .finish_non_exhaustive()
    }
}
