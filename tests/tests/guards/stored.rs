//! Records outlive releases. `format-1.json` was written by format 1: never change it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pollster::block_on;
use serde_json::Value;
use tool_runtime::store::{Store, StoreFuture};
use tool_runtime::{Call, Decision, Pending};

use crate::bank::{User, builder};
use crate::ending;

const FORMAT_1: &str = include_str!("format-1.json");

#[derive(Default)]
struct Records(Mutex<BTreeMap<String, String>>);

impl Store for Records {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            Ok(self
                .0
                .lock()
                .unwrap()
                .get(key)
                .cloned()
                .map(String::into_bytes))
        })
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        _: Duration,
    ) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let mut records = self.0.lock().unwrap();
            let matches = records.get(key).map(String::as_bytes) == expected;
            match new.filter(|_| matches) {
                Some(new) => drop(records.insert(key.into(), String::from_utf8(new.into())?)),
                None if matches => drop(records.remove(key)),
                None => {}
            }
            Ok(matches)
        })
    }
}

fn load(saved: &str) -> (Arc<Records>, Pending) {
    let saved: Value = serde_json::from_str(saved).unwrap();
    let records = saved["records"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, record)| (key.clone(), record.to_string()));
    (
        Arc::new(Records(Mutex::new(records.collect()))),
        serde_json::from_value(saved["pending"].clone()).unwrap(),
    )
}

#[test]
fn format_1_opens_whole() {
    let (records, pending) = load(FORMAT_1);
    let (registry, ann) = (
        builder().store(records).build().unwrap(),
        User::named("ann"),
    );
    let done = ann.call(&registry, "order_pizza", r#"{"kind": "done"}"#);
    assert_eq!(done.json().unwrap(), "pizza done for ann, run 1");
    assert_eq!(
        ann.call(&registry, "open_ticket", "{}").json().unwrap()["id"],
        7
    );
    assert_eq!(
        ending(&ann.send(&registry, Call::new("tip", r#"{"euros": 1}"#).with_key("k"))),
        "replayed"
    );
    for then in ["unknown", "hang"] {
        let arguments = format!(r#"{{"kind": "a", "then": "{then}"}}"#);
        assert_eq!(
            ending(&ann.call(&registry, "order_pizza", &arguments)),
            "outcome_unknown"
        );
    }
    let resumed = block_on(registry.resume(&ann, pending.token(), Decision::Approve));
    assert_eq!(
        (ann.runs(), resumed.call_id()),
        (vec!["refund 5".to_owned()], Some("call_1"))
    );
}

#[test]
fn a_record_from_a_later_release_stops_the_call() {
    let (records, _) = load(&FORMAT_1.replace("\"version\": 1", "\"version\": 2"));
    let (registry, ann) = (
        builder().store(records).build().unwrap(),
        User::named("ann"),
    );
    assert_eq!(
        ending(&ann.call(&registry, "order_pizza", r#"{"kind": "done"}"#)),
        "unavailable"
    );
    assert!(ann.runs().is_empty());
}
