//! `confirm = path`: a function words the question that a person is asked.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use pollster::block_on;
use tool_runtime::{
    Call, CallInfo, Cancel, Decision, Outcome, Registry, RegistryBuilder, ToolContext, ToolError,
    Verdict, tool, tools, toolset,
};

use super::ending;

trait Names: Send + Sync {
    fn customer(&self) -> &str;
}

impl Names for String {
    fn customer(&self) -> &str {
        self
    }
}

#[derive(Default)]
struct Counts {
    prompts: AtomicU32,
    runs: AtomicU32,
}

#[derive(Clone, ToolContext)]
struct App {
    names: Arc<dyn Names>,
    counts: Arc<Counts>,
}

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("There is no such order.")]
    #[tool_error(not_found, use_instead = "tag")]
    Missing,
    #[error("password=hunter2")]
    #[tool_error(database_error)]
    Database,
}

/// Pay an order's price back.
#[tool(destructive, confirm = describe_refund, once = "10m", timeout = "200ms")]
async fn refund(
    #[context] _names: &dyn Names,
    #[context] counts: &Counts,
    /// The order.
    order: &str,
    /// The amount.
    #[arg(default = 42)]
    euros: u32,
) -> String {
    counts.runs.fetch_add(1, Ordering::SeqCst);
    format!("Refunded {euros} for {order}.")
}

async fn describe_refund(
    names: &dyn Names,
    counts: &Counts,
    order: &str,
    euros: u32,
) -> Result<String, OrderError> {
    counts.prompts.fetch_add(1, Ordering::SeqCst);
    match order {
        "missing" => Err(OrderError::Missing),
        "broken" => Err(OrderError::Database),
        "panic" => panic!("hunter2"),
        "hang" => std::future::pending().await,
        "blank" => Ok(" ".into()),
        _ => Ok(format!("Refund {euros} euros to {}?", names.customer())),
    }
}

/// Tag some orders.
#[tool(writes, confirm = wording::tags)]
fn tag(
    /// The orders.
    _ids: &[u32],
    /// The tag.
    _label: Option<&str>,
    #[call] _call: &CallInfo,
) {
}

mod wording {
    use super::{CallInfo, Rc};

    /// Its error is not `Send`.
    pub(super) fn tags(
        ids: &[u32],
        label: Option<&str>,
        call: &CallInfo,
    ) -> Result<String, Rc<str>> {
        let label = label.ok_or("hunter2")?;
        Ok(format!("Tag {ids:?} as {label} in {:?}?", call.id()))
    }
}

/// Compact the database.
#[tool(writes, blocking, confirm = name_thread)]
fn compact() {}

/// Vacuum the database.
#[tool(writes, blocking, confirm = name_thread_later)]
fn vacuum() {}

fn name_thread() -> String {
    std::thread::current().name().unwrap().to_owned()
}

async fn name_thread_later() -> String {
    name_thread()
}

/// Restart the server.
#[tool(writes, confirm = never)]
fn restart(#[call] _call: &CallInfo) {}

async fn never(call: &CallInfo) -> String {
    call.report(tool_runtime::Progress::new(0));
    std::future::pending().await
}

struct Shelf<T>(T);

#[toolset]
impl<T: std::fmt::Display> Shelf<T> {
    /// Empty the shelf.
    #[tool(destructive, confirm = Self::describe_clear)]
    fn clear(&self) -> &'static str {
        "cleared"
    }

    /// Count the shelf.
    #[tool(read_only)]
    fn count(&self) -> u32 {
        3
    }

    /// Move the shelf.
    #[tool(writes, blocking, confirm = Self::describe_move)]
    fn shift(
        &self,
        /// Where it goes.
        to: String,
    ) -> String {
        to
    }

    async fn describe_clear(&self) -> String {
        format!("Empty shelf {}?", self.0)
    }

    fn describe_move(&self, to: String) -> String {
        format!("Move shelf {} to {to}, on {}?", self.0, name_thread())
    }
}

fn builder() -> RegistryBuilder<App> {
    Registry::builder()
        .tools(tools![refund, tag, compact, vacuum, restart])
        .tools(Shelf(7).into_tools())
        .single_user()
}

struct Shop(Registry<App>, App);

impl Shop {
    fn new(builder: RegistryBuilder<App>) -> Self {
        let app = App {
            names: Arc::new("Ada".to_owned()),
            counts: Arc::default(),
        };
        Self(builder.build().unwrap(), app)
    }

    fn send(&self, call: Call) -> Outcome {
        block_on(self.0.call_one(&self.1, call))
    }

    fn refund(&self, order: &str) -> Outcome {
        self.send(Call::new("refund", format!(r#"{{"order": "{order}"}}"#)))
    }

    fn approve(&self, held: &Outcome) -> Outcome {
        let token = held.pending().unwrap().token();
        block_on(self.0.resume(&self.1, token, Decision::Approve))
    }

    fn prompts_and_runs(&self) -> [u32; 2] {
        [&self.1.counts.prompts, &self.1.counts.runs].map(|count| count.load(Ordering::SeqCst))
    }
}

fn reason(outcome: &Outcome) -> &str {
    outcome.pending().expect("the call was not held").reason()
}

#[test]
fn the_person_reads_the_text_and_the_model_does_not() {
    let shop = Shop::new(builder());
    let held = shop.refund("a");
    assert_eq!(reason(&held), "Refund 42 euros to Ada?");
    assert!(!held.text().contains("Ada"));
    assert_eq!(shop.prompts_and_runs(), [1, 0]);
}

#[test]
fn an_approval_or_a_replay_words_no_question() {
    let shop = Shop::new(builder());
    assert_eq!(shop.approve(&shop.refund("a")).text(), "Refunded 42 for a.");
    assert_eq!(ending(&shop.refund("a")), "replayed");
    assert_eq!(shop.prompts_and_runs(), [1, 1]);
}

#[test]
fn hooks_refuse_first_and_add_their_reasons_last() {
    let shop = Shop::new(
        builder().guard(|_, call| match call.arguments()["order"].as_str() {
            Some("a") => Verdict::Ask("It is old.".into()),
            _ => Verdict::Refuse(ToolError::forbidden("No.")),
        }),
    );
    assert_eq!(ending(&shop.refund("b")), "forbidden");
    assert_eq!(shop.prompts_and_runs(), [0, 0]);
    assert_eq!(
        reason(&shop.refund("a")),
        "Refund 42 euros to Ada? It is old."
    );
}

#[test]
fn a_blank_text_gives_the_usual_question() {
    let held = Shop::new(builder()).refund("blank");
    assert_eq!(reason(&held), "Your approval is needed: refund.");
}

#[test]
fn a_failure_refuses_the_call_before_anyone_is_asked() {
    let shop = Shop::new(builder());
    for (order, code) in [
        ("missing", "not_found"),
        ("broken", "database_error"),
        ("panic", "unknown"),
        ("hang", "timeout"),
    ] {
        let outcome = shop.refund(order);
        assert_eq!((ending(&outcome), outcome.pending()), (code, None));
        let text = outcome.text();
        assert!(
            !text.contains("hunter2") && !text.contains("taken effect"),
            "{text}"
        );
    }
    assert!(shop.refund("missing").text().contains("Use tag instead."));
    assert_eq!(shop.prompts_and_runs(), [5, 0]);
}

#[test]
fn a_sync_function_borrows_its_arguments_and_sees_the_call() {
    let shop = Shop::new(builder());
    let held = shop.send(Call::new("tag", r#"{"_ids": [1], "_label": "old"}"#).with_id("c1"));
    assert_eq!(reason(&held), r#"Tag [1] as old in Some("c1")?"#);
    assert_eq!(
        ending(&shop.send(Call::new("tag", r#"{"_ids": []}"#))),
        "unknown"
    );
}

#[test]
fn on_a_blocking_tool_only_a_sync_function_gets_a_thread() {
    let shop = Shop::new(builder());
    assert_eq!(reason(&shop.send(Call::new("compact", "{}"))), "compact");
    assert_eq!(reason(&shop.send(Call::new("vacuum", "{}"))), name_thread());
}

#[test]
fn each_method_has_its_own_question() {
    let shop = Shop::new(builder());
    let held = shop.send(Call::new("clear", "{}"));
    assert_eq!(reason(&held), "Empty shelf 7?");
    assert_eq!(shop.approve(&held).text(), "cleared");
    assert_eq!(shop.send(Call::new("count", "{}")).text(), "3");
    let held = shop.send(Call::new("shift", r#"{"to": "B"}"#));
    assert_eq!(reason(&held), "Move shelf 7 to B, on shift?");
    assert_eq!(shop.approve(&held).text(), "B");
}

#[test]
fn the_registrys_timeout_bounds_the_async_function_of_a_sync_tool() {
    let shop = Shop::new(builder().timeout(Duration::from_millis(10)));
    assert_eq!(
        shop.send(Call::new("restart", "{}"))
            .error()
            .unwrap()
            .message(),
        "restart was not run: it waited 10 ms for the question to ask the user."
    );
}

#[test]
fn a_cancel_ends_the_wait_for_the_question() {
    let cancel = Cancel::new();
    let call = Call::new("restart", "{}").with_cancel(cancel.clone());
    let outcome = Shop::new(builder()).send(call.with_progress(move |_| cancel.cancel()));
    assert_eq!(
        outcome.error().unwrap().message(),
        "restart was cancelled before it ran."
    );
}
