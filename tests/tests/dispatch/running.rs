//! Timeouts, `blocking`, cancellation and progress, each under tokio and under a plain `block_on`.
//! The tools wait for signals, so no result depends on how fast the machine is.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};
use tool_runtime::{
    Call, CallInfo, Cancel, ErrorKind, Progress, Registry, RegistryBuilder, Tools, tool, tools,
};

#[derive(Clone, Default)]
struct Signals {
    started: Cancel,
    released: Cancel,
    ended: Cancel,
}

struct SignalOnDrop(Cancel);

impl Drop for SignalOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Never answer.
#[tool(read_only)]
async fn hang(#[context] signals: &Signals) {
    let _ended = SignalOnDrop(signals.ended.clone());
    signals.started.cancel();
    std::future::pending::<()>().await;
}

/// Never answer, but have a timeout.
#[tool(read_only, timeout = "20ms")]
async fn soak(#[context] signals: &Signals) {
    hang(signals).await;
}

/// Hold the thread until nobody waits for the answer.
#[tool(writes, blocking)]
fn grind(#[context] signals: &Signals, #[call] call: &CallInfo) {
    signals.started.cancel();
    pollster::block_on(call.cancelled());
    // Past this, the call can only end by its timeout or its cancel.
    pollster::block_on(signals.released.cancelled());
    signals.ended.cancel();
}

/// Hold the thread until released.
#[tool(read_only, blocking)]
fn wait(#[context] signals: &Signals) -> &'static str {
    pollster::block_on(signals.released.cancelled());
    "released"
}

/// Release those that wait.
#[tool(read_only)]
fn release(#[context] signals: &Signals) {
    signals.released.cancel();
}

/// Share a bill.
#[tool(read_only, blocking, allow(missing_docs))]
fn share(total: u32, guests: u32) -> u32 {
    total / guests
}

/// Report two steps.
#[tool(read_only, blocking)]
fn steps(#[call] call: &CallInfo) -> Value {
    call.report(Progress::new(1).with_total(2));
    call.report(Progress::new(2).with_message("done"));
    json!([call.id(), call.deadline().is_some()])
}

fn tools() -> Tools<Signals> {
    tools![hang, soak, grind, wait, release, share, steps]
}

fn builder() -> RegistryBuilder<Signals> {
    Registry::builder().tools(tools())
}

#[test]
fn declarations() {
    tool_tests::reviewed("running", tools());
}

macro_rules! under_both_executors {
    ($(async fn $name:ident($signals:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            async fn test($signals: Signals) $body

            // One thread, so that a blocking tool on the executor would stall the test.
            #[tokio::test(flavor = "current_thread")]
            async fn under_tokio() {
                tokio::spawn(test(Signals::default())).await.unwrap();
            }

            #[test]
            fn under_block_on() {
                pollster::block_on(test(Signals::default()));
            }
        }
    )*};
}

under_both_executors! {
    async fn a_timeout_drops_an_async_tool_and_later_calls_work(signals) {
        let registry = builder().timeout(Duration::from_secs(3600)).build().unwrap();
        let outcome = registry.call(&signals, "soak", "{}").await;
        assert_eq!(
            outcome.text(),
            "TIMEOUT: soak gave no answer within 20 ms.\n\
             Try again, asking for less if you can; if it keeps failing, tell the user."
        );
        assert!(signals.ended.is_cancelled());
        assert_eq!(registry.call(&signals, "release", "{}").await.text(), "Done.");
    }

    async fn a_blocking_tool_is_told_of_its_timeout_and_may_still_finish(signals) {
        let registry = builder().timeout(Duration::from_millis(20)).build().unwrap();
        let outcome = registry.call(&signals, "grind", "{}").await;
        assert_eq!(
            outcome.text(),
            "TIMEOUT: grind gave no answer within 20 ms.\n\
             It may have taken effect: check before you call it again."
        );
        assert!(!signals.ended.is_cancelled());
        signals.released.cancel();
        signals.ended.cancelled().await;
    }

    async fn a_blocking_tool_stalls_no_other_call(signals) {
        let calls = [Call::new("wait", "{}"), Call::new("release", "{}")];
        let outcomes = builder().build().unwrap().call_all(&signals, calls).await;
        assert_eq!(outcomes[0].text(), "released");
    }

    async fn a_panic_on_a_blocking_thread_is_answered(signals) {
        let registry = builder().build().unwrap();
        let share = |guests| registry.call(&signals, "share", json!({"total": 8, "guests": guests}));
        assert_eq!(share(0).await.error().unwrap().kind(), ErrorKind::Unknown);
        assert_eq!(share(2).await.text(), "4");
    }

    async fn a_cancel_stops_the_wait_and_reaches_the_tool(signals) {
        for tool in ["hang", "grind"] {
            let signals = Signals { released: signals.released.clone(), ..Signals::default() };
            // The tool throws the call's own switch as it starts.
            let call = Call::new(tool, "{}").with_cancel(signals.started.clone());
            let outcome = builder().build().unwrap().call_one(&signals, call).await;
            let start = format!("CANCELLED: {tool} was cancelled while it ran.");
            assert!(outcome.text().starts_with(&start), "{}", outcome.text());
            if tool == "grind" {
                signals.released.cancel();
            }
            signals.ended.cancelled().await;
        }
    }

    async fn a_call_cancelled_beforehand_is_not_run(signals) {
        let cancel = Cancel::new();
        cancel.cancel();
        let call = Call::new("release", "{}").with_cancel(cancel);
        let outcome = builder().build().unwrap().call_one(&signals, call).await;
        assert_eq!(outcome.error().unwrap().kind(), ErrorKind::Cancelled);
        assert!(!signals.released.is_cancelled());
    }

    async fn the_tool_sees_its_call_and_the_host_sees_its_progress(signals) {
        let (send, receive) = mpsc::channel();
        let call = Call::new("steps", "{}")
            .with_id("call_1")
            .with_progress(move |progress| send.send(progress).unwrap());
        let outcome = builder().build().unwrap().call_one(&signals, call).await;
        assert_eq!(outcome.json(), Some(&json!(["call_1", false])), "no timeout unless one is set");
        let reports = [Progress::new(1).with_total(2), Progress::new(2).with_message("done")];
        assert_eq!(receive.try_iter().collect::<Vec<_>>(), reports);

        let timed = builder().timeout(Duration::from_secs(3600)).build().unwrap();
        assert_eq!(timed.call(&signals, "steps", "{}").await.json(), Some(&json!([null, true])));
    }
}

#[tokio::test]
async fn dropping_the_call_tells_a_blocking_tool() {
    let (registry, signals) = (builder().build().unwrap(), Signals::default());
    tokio::select! {
        outcome = registry.call(&signals, "grind", "{}") => panic!("{outcome:?}"),
        () = signals.started.cancelled() => signals.released.cancel(),
    }
    signals.ended.cancelled().await;
    assert_eq!(
        registry.call(&signals, "wait", "{}").await.text(),
        "released"
    );
}
