//! A small application for tasks.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};
use tool_eval::{Cases, Fixture, Run, ToolSet};
use tool_replay::{Reply, Server};
use tool_runtime::{Registry, ToolError, tool, tools};

use crate::harness::eval;

/// The orders that have been cancelled.
pub(crate) type Shop = Mutex<Vec<u32>>;

/// Tell an order's status.
#[tool(read_only)]
async fn get_order(
    /// The order's number.
    id: u32,
) -> Result<&'static str, ToolError> {
    tokio::time::sleep(Duration::from_millis(1)).await;
    let absent = || ToolError::not_found("No such order.");
    (id < 9).then_some("open").ok_or_else(absent)
}

/// Cancel an order.
#[tool(writes)]
fn cancel(
    #[context] shop: &Shop,
    /// The order's number.
    id: u32,
    /// Why.
    #[arg(default = "Not given")]
    reason: &str,
) -> Result<String, ToolError> {
    if id >= 9 {
        return Err(ToolError::not_found("No such order."));
    }
    shop.lock().unwrap().push(id);
    Ok(format!("Cancelled: {reason}"))
}

/// Refund an order.
#[tool(destructive, confirm, once = "10m")]
fn refund(
    #[context] shop: &Shop,
    /// The order's number.
    id: u32,
) {
    shop.lock().unwrap().push(id);
}

pub(crate) fn registry() -> Registry<Shop> {
    let builder = Registry::builder().tools(tools![get_order, cancel, refund]);
    builder.single_user().build().unwrap()
}

pub(crate) fn fixture() -> Fixture<'static, Shop> {
    Fixture::new(async |_| Ok((registry(), Shop::default())))
}

pub(crate) fn set(name: &str, fixture: Fixture<'static, Shop>) -> ToolSet<'static> {
    let tools = ToolSet::declared(name, registry().declarations());
    tools.fixture(fixture).run_writes(true)
}

/// Task `tN` has the Nth body.
pub(crate) fn file(bodies: &[&str]) -> String {
    let tasks = (bodies.iter().enumerate())
        .map(|(n, body)| format!("[[task]]\nid = 't{n}'\nrequest = 'request {n}'\n{body}\n"));
    format!(
        "version = 1\nsystem = 'Help.'\n{}",
        String::from_iter(tasks)
    )
}

pub(crate) fn tasks(bodies: &[&str]) -> Cases {
    file(bodies).parse().unwrap()
}

/// Replies that each take 10 tokens in and 2 out. A step is calls, as in `cancel 1, cancel 2`, or else
/// text that starts with a capital.
pub(crate) fn script(steps: &[&str]) -> Vec<Reply> {
    let call = |(n, call): (usize, &str)| {
        let (name, id) = call.split_once(' ').unwrap();
        let function = json!({"name": name, "arguments": format!("{{\"id\":{id}}}")});
        json!({"id": format!("call{n}"), "type": "function", "function": function})
    };
    let reply = |step: &&str| {
        let message = match step.starts_with(char::is_lowercase) {
            true => {
                json!({"role": "assistant", "tool_calls": Vec::from_iter(step.split(", ").enumerate().map(call))})
            }
            false => json!({"role": "assistant", "content": step}),
        };
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 2});
        Reply::json(
            200,
            &json!({"choices": [{"message": message}], "usage": usage}),
        )
    };
    steps.iter().map(reply).collect()
}

/// The run and its requests. Every reply must be asked for, and no more.
pub(crate) fn play(tools: &ToolSet<'_>, bodies: &[&str], steps: &[&str]) -> (Run, Vec<Value>) {
    let server = Server::script(script(steps)).unwrap();
    let run = eval(&server).run(tools, &tasks(bodies)).unwrap();
    (run, server.finish().unwrap())
}
