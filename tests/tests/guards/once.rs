use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use serde_json::json;
use tool_runtime::Call;

use crate::bank::{User, bank};
use crate::ending;

#[test]
fn the_same_write_however_it_is_spelt_gives_the_first_result() {
    let (registry, ann) = bank();
    assert_eq!(
        ann.call(&registry, "order_pizza", r#"{"kind": "7"}"#)
            .text(),
        "pizza 7 for ann, run 1"
    );
    for (id, arguments) in [
        r#"{"kind":"7"}"#,
        r#"{"then": null, "kind": "7"}"#,
        r#"{"Kind": 7}"#,
    ]
    .iter()
    .enumerate()
    {
        let again = ann.send(
            &registry,
            Call::new("order_pizza", *arguments).with_id(id.to_string()),
        );
        assert_eq!(
            again.text(),
            "pizza 7 for ann, run 1\nAlready done: this is the earlier call's result, and nothing was run again."
        );
        assert_eq!(
            (again.json(), again.call_id()),
            (
                Some(&json!("pizza 7 for ann, run 1")),
                Some(&*id.to_string())
            )
        );
    }
    assert_eq!(
        ending(&ann.call(&registry, "order_pizza", r#"{"kind": "8"}"#)),
        "ran"
    );
    assert_eq!(
        ending(&User::named("bob").call(&registry, "order_pizza", r#"{"kind": "7"}"#)),
        "ran"
    );
}

#[test]
fn without_once_a_repeat_runs_again() {
    let (registry, ann) = bank();
    for _ in 0..2 {
        ann.call(&registry, "tip", r#"{"euros": 1}"#);
    }
    assert_eq!(ann.runs().len(), 2);
}

#[test]
fn a_replay_is_shaped_anew_and_ends_with_its_window() {
    let (registry, ann) = bank();
    let first = ann.call(&registry, "open_ticket", r#"{"fields": ["id"]}"#);
    let again = ann.call(&registry, "open_ticket", r#"{"fields": ["note"]}"#);
    assert_eq!(
        (first.json(), again.json()),
        (
            Some(&json!({"id": 7})),
            Some(&json!({"note": "ticket for ann, run 1"}))
        )
    );
    std::thread::sleep(Duration::from_millis(1100));
    assert_eq!(ending(&ann.call(&registry, "open_ticket", "{}")), "ran");
}

#[test]
fn only_an_error_that_means_nothing_happened_frees_the_record() {
    let frees = [
        "invalid_arguments",
        "not_found",
        "conflict",
        "forbidden",
        "rate_limited",
        "unavailable",
    ];
    for then in frees.into_iter().chain([
        "timeout",
        "database_error",
        "unknown",
        "cancelled",
        "panic",
        "hang",
    ]) {
        let (registry, ann) = bank();
        let order = || {
            ann.call(
                &registry,
                "order_pizza",
                &json!({"kind": "plain", "then": then}).to_string(),
            )
        };
        let (first, second) = (order(), order());
        if frees.contains(&then) {
            assert_eq!((ending(&second), ann.runs().len()), (then, 2));
        } else {
            assert!(!first.error().unwrap().is_retryable(), "{then}");
            assert_eq!(
                second.text(),
                "OUTCOME_UNKNOWN: order_pizza was not run again: the same call was made before, and how it ended is not known.\n\
                 It may have taken effect: check before you call it again."
            );
            assert_eq!(ann.runs().len(), 1, "{then}");
        }
    }
}

#[test]
fn a_twin_in_flight_is_told_to_wait_and_a_dropped_call_is_never_run_again() {
    let (registry, ann) = bank();
    let arguments = r#"{"kind": "plain", "then": "hang"}"#;
    {
        let mut first = pin!(registry.call(&ann, "order_pizza", arguments));
        assert!(
            first
                .as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        );
        let twin = ann.call(&registry, "order_pizza", arguments);
        assert_eq!(
            (ending(&twin), twin.error().unwrap().is_retryable()),
            ("in_progress", true)
        );
    }
    assert_eq!(
        ending(&ann.call(&registry, "order_pizza", arguments)),
        "outcome_unknown"
    );
    assert_eq!(ann.runs().len(), 1);
}

#[test]
fn a_hosts_key_names_the_attempt() {
    for (tool, arguments, other) in [
        ("order_pizza", r#"{"kind": "a"}"#, r#"{"kind": "b"}"#),
        ("tip", r#"{"euros": 1}"#, r#"{"euros": 2}"#),
    ] {
        let (registry, ann) = bank();
        let attempts = [
            ("k1", arguments),
            ("k1", arguments),
            ("k1", other),
            ("k2", arguments),
        ];
        let outcomes = attempts
            .map(|(key, arguments)| ann.send(&registry, Call::new(tool, arguments).with_key(key)));
        assert_eq!(
            outcomes.each_ref().map(ending),
            ["ran", "replayed", "conflict", "ran"]
        );
        assert_eq!(ann.runs().len(), 2);
    }
}

#[test]
fn a_key_lasts_through_a_confirmation() {
    let (registry, ann) = bank();
    let refund = || {
        ann.send(
            &registry,
            Call::new("refund", r#"{"euros": 1}"#).with_key("k"),
        )
    };
    assert_eq!(ending(&ann.approve(&registry, &refund())), "ran");
    assert_eq!(ending(&refund()), "replayed");
}

#[test]
fn many_threads_run_it_once() {
    let (registry, ann) = bank();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                (0..50).for_each(|_| drop(ann.call(&registry, "order_pizza", r#"{"kind": "a"}"#)))
            });
        }
    });
    assert_eq!(ann.runs().len(), 1);
}
