use std::sync::OnceLock;
use std::time::Instant;

use super::cancel::thrown;
use super::{Cancel, Host};
use crate::future::race;

/// What a tool can know about its own call. Ask for it with `#[call] call: &CallInfo`.
///
/// The default has no id and no deadline, and is never cancelled: use it to call the function in a test.
#[derive(Debug, Default)]
pub struct CallInfo {
    pub(crate) host: Host,
    deadline: Option<Instant>,
    /// Thrown when dispatch stops waiting. Made only if someone could still be looking by then.
    abandoned: OnceLock<Cancel>,
}

impl CallInfo {
    pub(crate) fn new(host: Host, deadline: Option<Instant>) -> Self {
        Self {
            host,
            deadline,
            abandoned: OnceLock::new(),
        }
    }

    /// The id that the model API gave the call. A model's retry has a new one.
    pub fn id(&self) -> Option<&str> {
        self.host.id.as_deref()
    }

    /// When the call times out.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Whether the answer is no longer awaited: the call was cancelled, timed out or dropped.
    pub fn is_cancelled(&self) -> bool {
        self.host.is_cancelled() || self.abandoned.get().is_some_and(Cancel::is_cancelled)
    }

    /// Waits until [`is_cancelled`](Self::is_cancelled). Useful on a clone, in work that the tool spawned.
    pub async fn cancelled(&self) {
        race(
            thrown(self.host.cancel.as_ref()),
            self.abandoned.get_or_init(Cancel::new).cancelled(),
        )
        .await;
    }

    /// Tells the host how far the work has come. Does nothing if the host did not ask.
    pub fn report(&self, progress: Progress) {
        if let Some(receive) = self.host.progress.as_ref().filter(|_| !self.is_cancelled()) {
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
            host: self.host.clone(),
            deadline: self.deadline,
            abandoned,
        }
    }
}

/// How far a tool has come. It is for the person who waits; the model never sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Progress {
    done: f64,
    total: Option<f64>,
    message: Option<String>,
}

impl Progress {
    /// This much is done, in any unit. It should grow from one report to the next.
    pub fn new(done: impl Into<f64>) -> Self {
        Self {
            done: done.into(),
            total: None,
            message: None,
        }
    }

    /// Sets how much there is in all.
    #[must_use]
    pub fn with_total(mut self, total: impl Into<f64>) -> Self {
        self.total = Some(total.into());
        self
    }

    /// Says what is being done.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.message = Some(message.into());
        self
    }

    /// How much is done.
    pub fn done(&self) -> f64 {
        self.done
    }

    /// How much there is in all.
    pub fn total(&self) -> Option<f64> {
        self.total
    }

    /// What is being done.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }
}
