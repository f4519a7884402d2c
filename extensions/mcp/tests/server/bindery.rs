//! Tools whose pace a test sets, and one that shows what reached it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tool_mcp::Server;
use tool_runtime::{CallInfo, Progress, Registry, tool, tools};

use crate::client::{Client, Reply};

#[derive(Clone)]
pub(crate) struct Bindery {
    /// Each permit lets one call of `bind` end.
    pub(crate) glue: Arc<Semaphore>,
    /// Gains a permit for each call of `echo`.
    pub(crate) echoed: Arc<Semaphore>,
}

/// Repeat the arguments.
#[tool(read_only)]
fn echo(
    #[context] bindery: &Bindery,
    /// A text.
    text: Option<String>,
    /// A number.
    number: Option<u128>,
) -> String {
    bindery.echoed.add_permits(1);
    format!("{text:?} {number:?}")
}

/// Bind a book.
#[tool(writes)]
async fn bind(#[context] bindery: &Bindery, #[call] call: &CallInfo) -> String {
    call.report(Progress::new(0));
    bindery.glue.acquire().await.unwrap().forget();
    "Bound.".into()
}

/// Let a book dry.
#[tool(writes)]
async fn dry(
    /// For how long.
    seconds: u64,
) -> String {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
    eprintln!("dried");
    "Dry.".into()
}

impl Bindery {
    pub(crate) fn registry() -> Registry<Self> {
        Registry::new(tools![echo, bind, dry]).unwrap()
    }
}

pub(crate) fn bindery() -> (Server<Bindery>, Bindery) {
    let bindery = Bindery {
        glue: Arc::new(Semaphore::new(0)),
        echoed: Arc::new(Semaphore::new(0)),
    };
    (Server::new(Bindery::registry(), bindery.clone()), bindery)
}

/// The parameters of a call of `bind`, which reports progress once it has started.
pub(crate) fn slow_call() -> Value {
    json!({"name": "bind", "_meta": {"progressToken": 1}})
}

/// A call of `bind` that has started.
pub(crate) async fn binding(client: &Client) -> Reply<'_> {
    let mut reply = client.send("tools/call", slow_call()).await;
    assert_eq!(reply.next().await["method"], "notifications/progress");
    reply
}
