use std::sync::OnceLock;

use super::cancel::{Cancel, wait_cancelled};
use super::options::CallOptions;
use super::progress::Progress;
use crate::future::race;
use crate::platform::Instant;

/// Gives a running tool its call's id and deadline, tells it of cancellation, and takes its progress reports.
///
/// Ask for it with a `#[call]` parameter, which the model does not see.
///
/// ```
/// use tool_runtime::{CallInfo, Progress, tool};
///
/// /// Rebuild the search index. Gives the number of shards done.
/// #[tool(writes, blocking)]
/// fn reindex(#[call] call: &CallInfo) -> u32 {
///     let mut done = 0;
///     while done < 3 && !call.is_cancelled() {
///         done += 1; // Index one shard here.
///         call.report(Progress::new(done).with_total(3));
///     }
///     done
/// }
///
/// // In a test, pass the default. It has no id and no deadline, and is never cancelled.
/// assert_eq!(reindex(&CallInfo::default()), 3);
/// ```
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

    /// The id that the model API gave the call. A model's retry has a new id, so do not use it as an idempotency key.
    pub fn id(&self) -> Option<&str> {
        self.options.id.as_deref()
    }

    /// When the call times out, if it has a timeout.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Whether the call was cancelled, timed out or dropped, so that nobody waits for its result.
    pub fn is_cancelled(&self) -> bool {
        self.options.is_cancelled() || self.abandoned.get().is_some_and(Cancel::is_cancelled)
    }

    /// Waits until [`is_cancelled`](Self::is_cancelled) is true.
    ///
    /// An async tool does not need it, because its future is dropped. Use it on a clone, to stop a task that the tool
    /// has spawned.
    pub async fn cancelled(&self) {
        race(
            wait_cancelled(self.options.cancel.as_ref()),
            self.abandoned.get_or_init(Cancel::new).cancelled(),
        )
        .await;
    }

    /// Sends a progress report to the callback of [`Call::with_progress`](crate::Call::with_progress).
    ///
    /// It does nothing if there is no callback, or the call is cancelled.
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
