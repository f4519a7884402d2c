//! The threads of `blocking` tools, and their progress.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, RwLock};
use std::task::{Context, Waker};

use pollster::block_on;
use tool_runtime::{Call, Cancel, Progress, Registry, RegistryBuilder, tool, tools};

use crate::ending;

/// Calls wait while the test holds `lock` for writing.
#[derive(Default)]
struct Gate {
    lock: RwLock<()>,
    entered: AtomicUsize,
}

/// Wait at the gate.
#[tool(read_only, blocking)]
fn wait(#[context] gate: &Gate) {
    gate.entered.fetch_add(1, SeqCst);
    drop(gate.lock.read());
}

/// Wait at the gate, but not for long.
#[tool(read_only, blocking, timeout = "20ms")]
fn glance(#[context] gate: &Gate) {
    drop(gate.lock.read());
}

/// Write something.
#[tool(writes, blocking, once = "10m", timeout = "500ms")]
fn write(#[context] gate: &Gate) {
    gate.entered.fetch_add(1, SeqCst);
}

fn builder() -> RegistryBuilder<Arc<Gate>> {
    Registry::builder()
        .tools(tools![wait, glance, write])
        .single_user()
}

/// Polls once, which is enough to take a thread or to join the queue.
fn started<F: Future>(call: F) -> std::pin::Pin<Box<F>> {
    let mut call = Box::pin(call);
    assert!(
        call.as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
            .is_pending()
    );
    call
}

#[test]
fn of_two_thousand_calls_512_get_a_thread() {
    let (registry, gate) = (builder().build().unwrap(), Arc::<Gate>::default());
    let closed = gate.lock.write();
    let cancel = Cancel::new();
    let call = || Call::new("wait", "{}").with_cancel(cancel.clone());
    let calls: Vec<_> = (0..2000)
        .map(|_| started(registry.call_one(&gate, call())))
        .collect();
    cancel.cancel();
    let outcomes = calls.into_iter().map(block_on);
    let queued = outcomes.filter(|it| it.text().contains("cancelled before it ran"));
    assert_eq!(queued.count(), 2000 - 512);
    drop(closed);
}

#[test]
fn calls_that_wait_all_run_in_the_end() {
    let registry = builder()
        .max_blocking_threads(2)
        .max_concurrency(200)
        .build()
        .unwrap();
    let gate = Arc::<Gate>::default();
    let outcomes = block_on(registry.call_all(&gate, vec![Call::new("wait", "{}"); 200]));
    assert!(outcomes.iter().all(|it| ending(it) == "ran"));
    assert_eq!(gate.entered.load(SeqCst), 200);
}

#[test]
fn a_write_that_times_out_in_the_queue_is_not_run_and_can_be_repeated() {
    let registry = builder().max_blocking_threads(1).build().unwrap();
    let gate = Arc::<Gate>::default();
    let call = |name| block_on(registry.call(&gate, name, "{}"));
    let closed = gate.lock.write();
    // The thread outlives this call, and keeps its place.
    assert_eq!(ending(&call("glance")), "timeout");
    let queued = call("write");
    let error = queued.error().unwrap();
    assert_eq!(
        error.message(),
        "write was not run: it waited 500 ms for a free thread."
    );
    assert!(error.is_retryable());
    drop(closed);
    assert_eq!(ending(&call("write")), "ran");
    assert_eq!(gate.entered.load(SeqCst), 1);
}

#[test]
fn a_call_that_is_cancelled_as_a_thread_comes_free_is_not_run() {
    let registry = builder().max_blocking_threads(1).build().unwrap();
    let (gate, cancel) = (Arc::<Gate>::default(), Cancel::new());
    let closed = gate.lock.write();
    let first = started(registry.call(&gate, "wait", "{}"));
    let second = Call::new("wait", "{}").with_cancel(cancel.clone());
    let second = started(registry.call_one(&gate, second));
    drop(closed);
    block_on(first);
    cancel.cancel();
    assert_eq!(
        block_on(second).error().unwrap().message(),
        "wait was cancelled before it ran."
    );
    assert_eq!(ending(&block_on(registry.call(&gate, "wait", "{}"))), "ran");
    assert_eq!(gate.entered.load(SeqCst), 2);
}

#[test]
fn a_bound_of_zero_does_not_build() {
    let error = builder().max_blocking_threads(0).build().unwrap_err();
    assert!(
        error.to_string().contains("`max_blocking_threads`"),
        "{error}"
    );
}

#[tokio::test]
async fn a_blocking_tool_can_use_its_callers_tokio_runtime() {
    /// Ask a task for a number.
    #[tool(read_only, blocking)]
    fn ask() -> u32 {
        let task = tokio::spawn(async { 7 });
        tokio::runtime::Handle::current().block_on(task).unwrap()
    }

    let registry = Registry::new(tools![ask]).unwrap();
    assert_eq!(registry.call(&(), "ask", "{}").await.text(), "7");
}

#[test]
fn progress_takes_counts_with_no_cast() {
    let expected = Progress::new(2).with_total(5.0);
    assert_eq!(
        Progress::from_count(2_usize).with_total_count(5_u64),
        expected
    );
    assert_eq!(Progress::from_count(2).with_total_count(5), expected);
    assert_eq!(Progress::from_count(u64::MAX).done(), 2_f64.powi(64));
    assert_eq!(
        Progress::from_count(-1).with_total_count(-1),
        Progress::new(0)
    );
}
