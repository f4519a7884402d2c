//! An idempotency key beside a person's decision.

use tool_runtime::{Call, Decision, Outcome};

use crate::bank::bank;
use crate::ending;

fn refund() -> Call {
    Call::new("refund", r#"{"euros": 5}"#)
}

fn approval(held: &Outcome) -> Call {
    refund().with_decision(held.pending().unwrap().token(), Decision::Approve)
}

#[test]
fn a_key_first_given_with_the_decision_counts() {
    let (registry, ann) = bank();
    let send = |call| ann.send(&registry, call);
    let (first, second) = (send(refund()), send(refund()));
    assert_eq!(ending(&send(approval(&first).with_key("k"))), "ran");
    assert_eq!(ending(&send(approval(&second).with_key("k"))), "replayed");
    assert_eq!(ending(&send(refund().with_key("k"))), "replayed");
    assert_eq!(ann.runs(), ["refund 5"]);
}

#[test]
fn another_key_than_the_held_one_is_refused_and_leaves_the_token() {
    let (registry, ann) = bank();
    let send = |call| ann.send(&registry, call);
    let held = send(refund().with_key("k"));
    assert_eq!(ending(&send(approval(&held).with_key("other"))), "conflict");
    assert!(ann.runs().is_empty());
    assert_eq!(ending(&send(approval(&held).with_key("k"))), "ran");
}

#[test]
fn the_held_key_counts_when_the_decision_has_none() {
    let (registry, ann) = bank();
    let send = |call| ann.send(&registry, call);
    assert_eq!(
        ending(&send(approval(&send(refund().with_key("k"))))),
        "ran"
    );
    assert_eq!(ending(&send(refund().with_key("k"))), "replayed");
}
