//! What commit de9e8b6 stored must still open. Its runtime wrote `records.json`: never change that file.
//!
//! Each case gets a store that holds only its own record, so a changed key cannot be hidden by the
//! record of a similar call.

mod tools;

use std::collections::BTreeMap;
use std::time::Duration;

use pollster::block_on;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::store::{MemoryStore, Store};
use tool_runtime::{Call, Decision, Outcome, Pending, Registry};

use self::tools::Runs;
use crate::ending;

#[derive(Deserialize)]
struct Fixture {
    finished: Vec<Case>,
    held: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    scope: Option<String>,
    tool: String,
    key: Option<String>,
    call_id: Option<String>,
    /// Whether the host passed the arguments as a `Value`, rather than as text.
    #[serde(default)]
    parsed: bool,
    /// The exact text that the first call left in the store, by key.
    records: BTreeMap<String, String>,
    /// The first call's arguments and then other spellings, with the answer that each got as a repeat.
    repeats: Vec<Repeat>,
    approval: Option<Approval>,
}

#[derive(Deserialize)]
struct Repeat {
    arguments: String,
    answer: Value,
}

/// A serialized `Pending`, and what happened when it was approved.
#[derive(Deserialize)]
struct Approval {
    pending: String,
    runs: Vec<String>,
    answer: Value,
}

fn fixture() -> Fixture {
    serde_json::from_str(include_str!("records.json")).unwrap()
}

impl Case {
    fn registry(&self) -> Registry<Runs> {
        let (store, ttl) = (MemoryStore::default(), Duration::from_secs(3600));
        for (key, record) in &self.records {
            let swap = store.compare_and_swap(key, None, Some(record.as_bytes()), ttl);
            assert!(block_on(swap).unwrap());
        }
        tools::registry(self.scope.clone(), store)
    }

    fn call(&self, arguments: &str) -> Call {
        let mut call = if self.parsed {
            Call::new(&self.tool, arguments.parse::<Value>().unwrap())
        } else {
            Call::new(&self.tool, arguments)
        };
        if let Some(key) = &self.key {
            call = call.with_key(key);
        }
        if let Some(id) = &self.call_id {
            call = call.with_id(id);
        }
        call
    }

    fn assert_repeats_do_not_run(&self, registry: &Registry<Runs>) {
        let runs = Runs::default();
        for repeat in &self.repeats {
            let outcome = block_on(registry.call_one(&runs, self.call(&repeat.arguments)));
            let place = format!("{}: {}", self.name, repeat.arguments);
            assert_eq!(answer(&outcome), repeat.answer, "{place}");
            assert!(runs.take().is_empty(), "{place}");
        }
    }
}

/// What the host sees of an outcome. An error's wording is not stored, so only its code counts.
fn answer(outcome: &Outcome) -> Value {
    let mut answer = json!({"ending": ending(outcome)});
    if !outcome.is_error() {
        answer["content"] = json!(outcome.content());
    }
    if let Some(value) = outcome.json() {
        answer["json"] = value.clone();
    }
    answer
}

#[test]
fn a_stored_call_is_answered_without_running_again() {
    let cases = fixture().finished;
    assert_eq!(cases.len(), 59);
    for case in cases {
        case.assert_repeats_do_not_run(&case.registry());
    }
}

#[test]
fn a_held_call_resumes_with_its_arguments_id_and_key() {
    let cases = fixture().held;
    assert_eq!(cases.len(), 9);
    for case in cases {
        let approval = case.approval.as_ref().unwrap();
        let pending: Pending = serde_json::from_str(&approval.pending).unwrap();
        assert_eq!(json!(pending), approval.pending.parse::<Value>().unwrap());

        // A host may pass the token alone, or send the call again along with it.
        for send_again in [false, true] {
            let (registry, runs) = (case.registry(), Runs::default());
            let outcome = if send_again {
                let call = case.call(&case.repeats[0].arguments);
                let call = call.with_decision(pending.token(), Decision::Approve);
                block_on(registry.call_one(&runs, call))
            } else {
                block_on(registry.resume(&runs, pending.token(), Decision::Approve))
            };
            assert_eq!(answer(&outcome), approval.answer, "{}", case.name);
            assert_eq!(runs.take(), approval.runs, "{}", case.name);
            assert_eq!(outcome.call_id(), case.call_id.as_deref(), "{}", case.name);
            case.assert_repeats_do_not_run(&registry);
        }
    }
}
