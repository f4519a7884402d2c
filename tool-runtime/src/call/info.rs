use std::sync::OnceLock;
use std::time::Instant;

use super::cancel::{Cancel, wait_cancelled};
use super::options::CallOptions;
use super::progress::Progress;
use crate::future::race;

/// What a tool can know about its own call. Ask for it with `#[call] call: &CallInfo`.
///
/// The default has no id and no deadline, and is never cancelled: use it to call the function in a test.
#[derive(Debug, Default)]
pub struct CallInfo {
    pub(crate) options: CallOptions,
    deadline: Option<Instant>,
    /// Cancelled when dispatch stops waiting. It is made only once a clone or a waiter needs it.
    abandoned: OnceLock<Cancel>,
}

impl CallInfo {
    pub(crate) fn new(options: CallOptions, deadline: Option<Instant>) -> Self {
        Self {
            options,
            deadline,
            abandoned: OnceLock::new(),
        }
    }

    /// The id that the model API gave the call. A model's retry has a new one.
    pub fn id(&self) -> Option<&str> {
        self.options.id.as_deref()
    }

    /// When the call times out.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Whether the answer is no longer awaited: the call was cancelled, timed out or dropped.
    pub fn is_cancelled(&self) -> bool {
        self.options.is_cancelled() || self.abandoned.get().is_some_and(Cancel::is_cancelled)
    }

    /// Waits until [`is_cancelled`](Self::is_cancelled). Useful on a clone, in work that the tool spawned.
    pub async fn cancelled(&self) {
        race(
            wait_cancelled(self.options.cancel.as_ref()),
            self.abandoned.get_or_init(Cancel::new).cancelled(),
        )
        .await;
    }

    /// Tells the host how far the work has come. Does nothing if the host did not ask.
    pub fn report(&self, progress: Progress) {
        if let Some(receive) = self
            .options
            .progress
            .as_ref()
            .filter(|_| !self.is_cancelled())
        {
            receive(progress);
        }
    }

    pub(crate) fn abandon(&self) {
        if let Some(abandoned) = self.abandoned.get() {
            abandoned.cancel();
        }
    }
}

impl Clone for CallInfo {
    fn clone(&self) -> Self {
        let abandoned = self.abandoned.get_or_init(Cancel::new).clone().into();
        Self {
            options: self.options.clone(),
            deadline: self.deadline,
            abandoned,
        }
    }
}
