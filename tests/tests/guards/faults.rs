//! A store that is full, failing or wrong.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use pollster::block_on;
use tool_runtime::store::{MemoryStore, Store, StoreFuture, check_contract};

use crate::bank::{User, builder};
use crate::ending;

const PIZZA: &str = r#"{"kind": "a"}"#;

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// This operation fails, and has no effect.
    Fail(usize),
    /// This operation takes effect, and its answer is lost.
    LoseAnswer(usize),
    Panic(usize),
    IgnoreExpected,
    NeverExpire,
}

struct Faulty(MemoryStore, Fault, AtomicUsize);

impl Faulty {
    fn new(fault: Fault) -> Self {
        Self(MemoryStore::default(), fault, AtomicUsize::new(0))
    }

    fn apply<'a, T: Send + 'a>(&'a self, operation: StoreFuture<'a, T>) -> StoreFuture<'a, T> {
        let number = self.2.fetch_add(1, Ordering::SeqCst);
        Box::pin(async move {
            match self.1 {
                Fault::Fail(at) if at == number => Err("password=secret".into()),
                Fault::LoseAnswer(at) if at == number => operation.await.and(Err("reset".into())),
                Fault::Panic(at) if at == number => panic!("secret"),
                _ => operation.await,
            }
        })
    }
}

impl Store for Faulty {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        self.apply(self.0.get(key))
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        self.apply(Box::pin(async move {
            let present = self.0.get(key).await?;
            match self.1 {
                Fault::IgnoreExpected => {
                    self.0
                        .compare_and_swap(key, present.as_deref(), new, ttl)
                        .await
                }
                Fault::NeverExpire => {
                    self.0
                        .compare_and_swap(key, expected, new, Duration::MAX)
                        .await
                }
                _ => self.0.compare_and_swap(key, expected, new, ttl).await,
            }
        }))
    }
}

#[test]
fn the_memory_store_keeps_the_contract() {
    block_on(check_contract(&MemoryStore::default())).unwrap();
}

#[test]
fn the_contract_catches_a_wrong_store() {
    for (fault, rule) in [
        (Fault::IgnoreExpected, "must fail where there is none"),
        (Fault::NeverExpire, "a record must expire"),
    ] {
        let error = block_on(check_contract(&Faulty::new(fault))).unwrap_err();
        assert!(error.to_string().contains(rule), "{error}");
    }
}

#[test]
fn a_fault_at_any_step_runs_the_write_exactly_once() {
    // The steps are the read, the claim, and the write of the result.
    let cases = [
        (Fault::Fail(0), ["unavailable", "ran"]),
        (Fault::Panic(0), ["unavailable", "ran"]),
        (Fault::Fail(1), ["unavailable", "ran"]),
        (Fault::LoseAnswer(1), ["unavailable", "ran"]),
        (Fault::Fail(2), ["ran", "in_progress"]),
        (Fault::Panic(2), ["ran", "in_progress"]),
        (Fault::LoseAnswer(2), ["ran", "replayed"]),
    ];
    for (fault, expected) in cases {
        let (registry, ann) = (
            builder().store(Faulty::new(fault)).build().unwrap(),
            User::default(),
        );
        let outcomes = [(); 2].map(|()| ann.call(&registry, "order_pizza", PIZZA));
        assert_eq!(
            (outcomes.each_ref().map(ending), ann.runs().len()),
            (expected, 1),
            "{fault:?}"
        );
        assert!(!outcomes[0].text().contains("secret"));
    }
}

#[test]
fn a_full_store_refuses_new_writes_and_evicts_nothing() {
    let registry = builder()
        .store(MemoryStore::with_limits(2, 1 << 20))
        .build()
        .unwrap();
    let ann = User::default();
    let held = ann.call(&registry, "refund", r#"{"euros": 1}"#);
    let calls = [
        ("order_pizza", PIZZA),
        ("order_pizza", r#"{"kind": "b"}"#),
        ("refund", r#"{"euros": 2}"#),
        ("order_pizza", PIZZA),
        ("balance", "{}"),
    ];
    let outcomes = calls.map(|(tool, arguments)| ann.call(&registry, tool, arguments));
    assert_eq!(
        outcomes.each_ref().map(ending),
        ["ran", "unavailable", "unavailable", "replayed", "ran"]
    );

    assert_eq!(ending(&ann.approve(&registry, &held)), "ran");
    assert_eq!(
        ending(&ann.call(&registry, "order_pizza", r#"{"kind": "b"}"#)),
        "ran"
    );
    assert_eq!(ann.runs(), ["pizza a", "refund 1", "pizza b"]);
}

#[test]
fn a_result_too_large_to_store_is_still_returned_and_not_run_again() {
    let registry = builder()
        .store(MemoryStore::with_limits(10, 400))
        .build()
        .unwrap();
    let (ann, arguments) = (
        User::default(),
        format!(r#"{{"kind": "{}"}}"#, "x".repeat(1000)),
    );
    let outcomes = [(); 2].map(|()| ann.call(&registry, "order_pizza", &arguments));
    assert_eq!(
        (outcomes.each_ref().map(ending), ann.runs().len()),
        (["ran", "in_progress"], 1)
    );
}
