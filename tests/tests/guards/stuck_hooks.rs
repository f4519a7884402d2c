//! Hooks that never end.

use std::future::pending;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tool_runtime::{Call, Cancel, CheckedCall, Hook, Outcome, Verdict};

use crate::bank::{User, builder};
use crate::ending;

/// Each cancels its token, and then hangs.
struct StuckBefore(Cancel);
struct StuckAfter(Cancel);

impl Hook<User> for StuckBefore {
    async fn before(&self, _: &User, _: &CheckedCall) -> Verdict {
        self.0.cancel();
        pending().await
    }
}

impl Hook<User> for StuckAfter {
    async fn after(&self, _: &User, _: &CheckedCall, _: &mut Outcome) {
        self.0.cancel();
        pending().await
    }
}

/// It has to wait before it writes, as one with a database would.
#[derive(Default)]
struct Audit(Mutex<Vec<String>>);

impl Hook<User> for Audit {
    async fn after(&self, _: &User, _: &CheckedCall, outcome: &mut Outcome) {
        tokio::task::yield_now().await;
        self.0.lock().unwrap().push(ending(outcome).to_owned());
    }
}

/// Leaves a tip past the hook, and gives the outcome and the number of runs. A later hook must see it.
fn tip<H: Hook<User>>(stuck: fn(Cancel) -> H, code: &str) -> (Outcome, usize) {
    let (cancel, audit, ann) = (
        Cancel::new(),
        Arc::new(Audit::default()),
        User::named("ann"),
    );
    let mut builder = builder().hook(stuck(cancel.clone())).hook(audit.clone());
    let mut call = Call::new("tip", r#"{"euros": 5}"#);
    match code {
        "timeout" => builder = builder.hook_timeout(Duration::from_millis(20)),
        _ => call = call.with_cancel(cancel),
    }
    let outcome = ann.send(&builder.build().unwrap(), call);
    assert_eq!(ending(&outcome), code);
    assert_eq!(*audit.0.lock().unwrap(), [code]);
    (outcome, ann.runs().len())
}

#[test]
fn a_stuck_before_hook_ends_with_nothing_run() {
    for (code, message) in [
        ("cancelled", "tip was cancelled before it ran."),
        ("timeout", "tip was not run: it waited 20 ms for a check."),
    ] {
        let (outcome, runs) = tip(StuckBefore, code);
        assert_eq!((outcome.error().unwrap().message(), runs), (message, 0));
        assert!(!outcome.text().contains("taken effect"));
    }
}

#[test]
fn a_stuck_after_hook_ends_with_the_result_withheld() {
    for code in ["cancelled", "timeout"] {
        let (outcome, runs) = tip(StuckAfter, code);
        let error = outcome.error().unwrap();
        let message = "tip ran, but its answer is withheld: a check on it did not finish.";
        assert_eq!(
            (error.message(), error.is_retryable(), runs),
            (message, false, 1)
        );
        assert!(!outcome.text().contains("waiter"));
    }
}
