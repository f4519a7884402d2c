//! Gives async code a tokio runtime that keeps running while the caller's thread is blocked.

use std::sync::LazyLock;
use std::{io, panic, thread};

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};

use crate::error::Error;

/// It is never dropped: async code may not drop a runtime, and a tool may leave tasks on it.
static OWN: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(1).enable_all().build()
});

/// The crate's own runtime, which has timers and sockets whatever the caller's has.
pub(crate) fn own() -> Result<Handle, Error> {
    let failed = |error| Error::tools(format!("tokio cannot be started: {error}"));
    Ok(OWN.as_ref().map_err(failed)?.handle().clone())
}

/// The caller's runtime, unless it has none or is blocking its only thread.
pub(crate) fn for_tools() -> Result<Handle, Error> {
    match Handle::try_current() {
        Ok(handle) if handle.runtime_flavor() == RuntimeFlavor::MultiThread => Ok(handle),
        _ => own(),
    }
}

/// Runs `future` on the calling thread.
pub(crate) fn block_on<T>(runtime: &Handle, future: impl Future<Output = T>) -> T {
    let _entered = runtime.enter();
    // The caller's task cannot yield here, so its budget would never be refilled.
    pollster::block_on(tokio::task::coop::unconstrained(future))
}

/// Runs `work` on a new thread, where it may block although the caller is async.
pub(crate) fn on_thread<T: Send>(runtime: &Handle, work: impl FnOnce() -> T + Send) -> T {
    let entered = || {
        let _entered = runtime.enter();
        work()
    };
    thread::scope(|scope| scope.spawn(entered).join())
        .unwrap_or_else(|cause| panic::resume_unwind(cause))
}
