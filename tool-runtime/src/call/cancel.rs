use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use event_listener::Event;

/// A switch that stops the calls that were given a clone of it. It works under any executor.
///
/// A call that has not started is not run. An async tool is dropped. A `blocking` one is told
/// through [`CallInfo`](crate::CallInfo), and may still finish.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<(AtomicBool, Event)>);

impl Cancel {
    /// A switch that is not yet thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Throws the switch, for good.
    pub fn cancel(&self) {
        let (thrown, event) = &*self.0;
        thrown.store(true, Ordering::SeqCst);
        event.notify(usize::MAX);
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        self.0.0.load(Ordering::SeqCst)
    }

    /// Waits until the switch is thrown.
    pub async fn cancelled(&self) {
        // Listen first, or a `cancel` between the look and the wait would be missed.
        let listener = self.0.1.listen();
        if !self.is_cancelled() {
            listener.await;
        }
    }
}

/// Waits for a switch that may not exist.
pub(crate) async fn thrown(cancel: Option<&Cancel>) {
    match cancel {
        Some(cancel) => cancel.cancelled().await,
        None => std::future::pending().await,
    }
}
