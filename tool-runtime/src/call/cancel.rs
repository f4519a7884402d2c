use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use event_listener::Event;

/// A cancellation token, which stops the calls that were given a clone of it. It works under any executor.
///
/// A call that has not started is not run, and the future of a running async tool is dropped. A sync or `blocking` tool
/// cannot be interrupted: it can check [`CallInfo::is_cancelled`](crate::CallInfo::is_cancelled), or else it runs to
/// its end.
///
/// ```
/// # use tool_runtime::{Call, Cancel, ErrorKind, Registry, tool, tools};
/// # /// Wait for the printer.
/// # #[tool(read_only)] async fn wait_for_printer() { std::future::pending::<()>().await }
/// # pollster::block_on(async {
/// let registry = Registry::new(tools![wait_for_printer])?;
/// let cancel = Cancel::new();
/// let call = Call::new("wait_for_printer", "{}").with_cancel(cancel.clone());
///
/// // From any thread or task, as when the user presses Stop:
/// std::thread::spawn(move || cancel.cancel());
///
/// let outcome = registry.call_one(&(), call).await;
/// assert_eq!(outcome.error().unwrap().kind(), ErrorKind::Cancelled);
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<(AtomicBool, Event)>);

impl Cancel {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels this token and all its clones. It cannot be undone.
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
