//! Timeouts, approvals and an agent's turn, with futures that are not `Send`.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::stream;
use gloo_timers::future::sleep;
use serde_json::{Value, json};
use tool_agent::{Agent, Event, Format, Model, ModelError, Response, Step};
use tool_runtime::store::{MemoryStore, check_contract};
use tool_runtime::{
    CheckedCall, Decision, Hook, Outcome, Registry, RegistryBuilder, ToolError, Verdict, tool,
    tools,
};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn log(line: &str);
}

static REFUNDS: AtomicU32 = AtomicU32::new(0);

/// Waits on JavaScript's timer, and holds an `Rc` meanwhile.
async fn pause(milliseconds: u64) {
    let duration = Rc::new(Duration::from_millis(milliseconds));
    sleep(*duration).await;
    drop(duration);
}

/// Wait for a while.
#[tool(read_only, timeout = "50ms")]
async fn wait(
    /// How long, in milliseconds.
    milliseconds: u64,
) {
    pause(milliseconds).await;
}

/// Wait for a moment, with a timeout longer than a JavaScript timer can hold.
#[tool(read_only, timeout = "30d")]
async fn wait_patiently() {
    pause(20).await;
}

/// Add up the orders.
#[tool(read_only, blocking)]
fn add_up() -> u32 {
    7
}

/// Pay an order back.
#[tool(destructive, confirm, once = "10m")]
async fn refund(
    /// The order's number.
    order: u32,
) -> String {
    pause(1).await;
    REFUNDS.fetch_add(1, Ordering::SeqCst);
    format!("Order {order} was refunded.")
}

struct Limit;

impl Hook for Limit {
    async fn before(&self, (): &(), call: &CheckedCall) -> Verdict {
        pause(1).await;
        match call.arguments()["order"].as_u64() {
            Some(100..) => Verdict::Refuse(ToolError::forbidden("That is not your order.")),
            _ => Verdict::Allow,
        }
    }
}

/// Asks for a refund, and then streams an answer.
struct Remote;

impl Model for Remote {
    async fn send(&self, request: Value) -> Result<Response, ModelError> {
        pause(1).await;
        if request["messages"][1].is_null() {
            let call = json!({"function": {"name": "refund", "arguments": {"order": 3}}});
            let message = json!({"role": "assistant", "content": "", "tool_calls": [call]});
            return Ok(Response::whole(json!({"message": message, "done": true})));
        }
        Ok(Response::chunks(stream::once(async {
            pause(1).await;
            Ok(json!({"message": {"role": "assistant", "content": "Done."}, "done": true}))
        })))
    }
}

fn builder() -> RegistryBuilder {
    let tools = tools![wait, wait_patiently, add_up, refund];
    Registry::builder().tools(tools).hook(Limit).single_user()
}

fn code(outcome: &Outcome) -> Option<&str> {
    outcome.error().map(ToolError::code)
}

async fn calls_end_or_time_out() {
    let registry = builder().build().unwrap();
    let call = |name, arguments| registry.call(&(), name, arguments);
    assert_eq!(
        call("wait", r#"{"milliseconds": "1"}"#).await.text(),
        "Done."
    );
    let late = call("wait", r#"{"milliseconds": 60000}"#).await;
    assert_eq!(code(&late), Some("timeout"));
    assert_eq!(call("wait_patiently", "{}").await.text(), "Done.");
    assert_eq!(call("add_up", "{}").await.text(), "7");
    let refused = call("refund", r#"{"order": 100}"#).await;
    assert_eq!(code(&refused), Some("forbidden"));
}

async fn a_write_waits_for_its_approval_and_runs_once() {
    let registry = builder().build().unwrap();
    let held = registry.call(&(), "refund", r#"{"order": 1}"#).await;
    assert_eq!(REFUNDS.load(Ordering::SeqCst), 0);
    let token = held.pending().unwrap().token();
    let done = registry.resume(&(), token, Decision::Approve).await;
    assert_eq!(done.text(), "Order 1 was refunded.");
    let again = registry.call(&(), "refund", r#"{"order": 1}"#).await;
    assert!(again.is_replay());
    assert_eq!(REFUNDS.load(Ordering::SeqCst), 1);
}

async fn an_approval_expires() {
    let registry = builder().confirmation_ttl(Duration::from_millis(10));
    let registry = registry.build().unwrap();
    let held = registry.call(&(), "refund", r#"{"order": 2}"#).await;
    pause(30).await;
    let token = held.pending().unwrap().token();
    let late = registry.resume(&(), token, Decision::Approve).await;
    assert_eq!(code(&late), Some("confirmation_expired"));
}

async fn an_agent_stops_for_an_approval_and_goes_on() {
    let mut chat = Agent::new(builder().build().unwrap(), Format::Ollama).chat();
    chat.say("Refund order 3.");
    let Step::Approval(calls) = chat.run(&Remote, &()).await.unwrap() else {
        panic!("nobody was asked");
    };
    chat.decide(calls[0].token(), Decision::Approve).unwrap();

    let page = Rc::new(RefCell::new(String::new()));
    let run = chat.run(&Remote, &()).on_event(|event| {
        if let Event::Text(text) = event {
            page.borrow_mut().push_str(&text);
        }
    });
    let run = run.checkpoint(async |_| {
        pause(1).await;
        Ok::<_, Infallible>(())
    });
    assert_eq!(run.await.unwrap(), Step::Answer("Done.".into()));
    assert_eq!(*page.borrow(), "Done.");
    assert_eq!(REFUNDS.load(Ordering::SeqCst), 2);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
    wasm_bindgen_futures::spawn_local(async {
        calls_end_or_time_out().await;
        a_write_waits_for_its_approval_and_runs_once().await;
        an_approval_expires().await;
        an_agent_stops_for_an_approval_and_goes_on().await;
        check_contract(&MemoryStore::default()).await.unwrap();
        log("All passed.");
    });
}
