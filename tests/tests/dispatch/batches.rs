//! The calls of one model turn.

use std::future::poll_fn;
use std::sync::Mutex;
use std::task::Poll;

use pollster::block_on;
use serde_json::json;
use tool_runtime::{
    Call, Cancel, ErrorKind, Outcome, Registry, RegistryBuilder, Tools, tool, tools,
};

#[derive(Default)]
struct Log {
    lines: Mutex<Vec<String>>,
    cancel: Cancel,
}

impl Log {
    /// Notes a start and an end, and between them lets any other call go ahead.
    async fn work(&self, name: &str) {
        self.lines.lock().unwrap().push(format!("+{name}"));
        let mut waited = false;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut waited, true) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
        self.lines.lock().unwrap().push(format!("-{name}"));
    }

    fn text(&self) -> String {
        self.lines.lock().unwrap().join(" ")
    }
}

/// Add an item.
#[tool(writes, allow(missing_docs))]
async fn add_item(#[context] log: &Log, name: &str) -> String {
    assert_ne!(name, "panic");
    if name == "cancel" {
        log.cancel.cancel();
        std::future::pending::<()>().await;
    }
    log.work(name).await;
    name.to_owned()
}

/// List the items.
#[tool(read_only, allow(missing_docs))]
async fn list_items(#[context] log: &Log, name: &str) -> String {
    log.work(name).await;
    name.to_owned()
}

fn tools() -> Tools<Log> {
    tools![add_item, list_items]
}

fn builder() -> RegistryBuilder<Log> {
    Registry::builder().tools(tools())
}

/// Runs the calls, and checks that each has its one outcome, in order.
fn run(builder: RegistryBuilder<Log>, calls: &[(&str, &str)]) -> (Vec<Outcome>, String) {
    let log = Log::default();
    let batch = calls.iter().enumerate().map(|(index, (tool, name))| {
        Call::new(*tool, json!({"name": name}))
            .with_id(index.to_string())
            .with_cancel(log.cancel.clone())
    });
    let outcomes = block_on(builder.build().unwrap().call_all(&log, batch));
    assert_eq!(outcomes.len(), calls.len());
    for (index, (outcome, (tool, _))) in outcomes.iter().zip(calls).enumerate() {
        assert_eq!(
            (outcome.tool(), outcome.call_id()),
            (*tool, Some(&*index.to_string()))
        );
    }
    (outcomes, log.text())
}

fn kinds(outcomes: &[Outcome]) -> Vec<Option<ErrorKind>> {
    outcomes
        .iter()
        .map(|outcome| outcome.error().map(|error| error.kind()))
        .collect()
}

#[test]
fn declarations() {
    tool_tests::reviewed("batches", tools());
}

#[test]
fn writes_run_alone_and_only_neighbouring_reads_overlap() {
    let calls = [
        ("add_item", "tea"),
        ("add_item", "jam"),
        ("list_items", "a"),
        ("list_items", "b"),
        ("add_item", "egg"),
        ("list_items", "c"),
    ];
    let (outcomes, log) = run(builder(), &calls);
    assert_eq!(log, "+tea -tea +jam -jam +a +b -a -b +egg -egg +c -c");
    assert_eq!(
        outcomes.iter().map(Outcome::text).collect::<Vec<_>>(),
        calls.map(|(_, name)| name)
    );
}

#[test]
fn reads_overlap_only_up_to_the_bound() {
    let (_, log) = run(builder().max_concurrency(2), &[("list_items", "a"); 7]);
    let running = log.split(' ').scan(0, |running, line| {
        *running += if line.starts_with('+') { 1 } else { -1 };
        Some(*running)
    });
    assert_eq!(running.max(), Some(2));
}

#[test]
fn a_cancel_in_the_middle_leaves_no_call_unanswered() {
    let (outcomes, log) = run(
        builder(),
        &[
            ("add_item", "tea"),
            ("add_item", "cancel"),
            ("list_items", "a"),
        ],
    );
    assert_eq!(
        kinds(&outcomes),
        [None, Some(ErrorKind::Cancelled), Some(ErrorKind::Cancelled)]
    );
    assert_eq!(log, "+tea -tea");
}

#[test]
fn after_a_write_in_doubt_only_reads_run() {
    let (outcomes, log) = run(
        builder(),
        &[
            ("add_item", "panic"),
            ("add_item", "jam"),
            ("list_items", "a"),
        ],
    );
    assert_eq!(
        kinds(&outcomes),
        [Some(ErrorKind::Unknown), Some(ErrorKind::Cancelled), None]
    );
    assert_eq!(
        outcomes[1].text(),
        "CANCELLED: add_item was not run, because the earlier call to add_item may or may not have taken effect.\n\
         Once that is settled, call it again if it is still needed."
    );
    assert_eq!(log, "+a -a");
}

#[test]
fn a_call_that_was_refused_holds_nothing_back() {
    let (outcomes, log) = run(builder(), &[("add_items", "tea"), ("add_item", "jam")]);
    assert_eq!(kinds(&outcomes), [Some(ErrorKind::UnknownTool), None]);
    assert_eq!(log, "+jam -jam");
}
