//! Bounds how many `blocking` calls have a thread at once, under any executor.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use event_listener::Event;

#[derive(Default)]
pub(crate) struct Semaphore {
    taken: AtomicUsize,
    released: Event,
}

impl Semaphore {
    /// Waits until fewer than `limit` permits are held.
    pub(crate) async fn acquire(self: &Arc<Self>, limit: usize) -> Permit {
        let take = |taken| (taken < limit).then_some(taken + 1);
        loop {
            // Listen first, or a release between the check and the wait would be missed.
            let listener = self.released.listen();
            if self.taken.fetch_update(SeqCst, SeqCst, take).is_ok() {
                return Permit(Arc::clone(self));
            }
            listener.await;
        }
    }
}

pub(crate) struct Permit(Arc<Semaphore>);

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.taken.fetch_sub(1, SeqCst);
        self.0.released.notify_additional(1);
    }
}
