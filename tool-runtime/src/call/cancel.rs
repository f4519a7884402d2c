use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use event_listener::Event;

/// A cancellation token, which stops the calls that were given a clone of it. It works under any
/// executor.
///
/// A call that has not started is not run. An async tool is dropped. A `blocking` one is told
/// through [`CallInfo`](crate::CallInfo), and may still finish.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<(AtomicBool, Event)>);

impl Cancel {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels, for good.
    pub fn cancel(&self) {
        let (cancelled, event) = &*self.0;
        cancelled.store(true, Ordering::SeqCst);
        event.notify(usize::MAX);
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.0.load(Ordering::SeqCst)
    }

    /// Waits until it is cancelled.
    pub async fn cancelled(&self) {
        // Listen first, or a `cancel` between the check and the wait would be missed.
        let listener = self.0.1.listen();
        if !self.is_cancelled() {
            listener.await;
        }
    }
}

/// Waits for cancellation, or for ever if there is no token.
pub(crate) async fn wait_cancelled(cancel: Option<&Cancel>) {
    match cancel {
        Some(cancel) => cancel.cancelled().await,
        None => std::future::pending().await,
    }
}
