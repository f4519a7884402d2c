//! Tools that count their real runs.

use std::sync::{Arc, Mutex};

use pollster::block_on;
use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{
    Call, Decision, ErrorKind, Outcome, Registry, RegistryBuilder, ToolError, Tools, tool, tools,
};

#[derive(Clone, Default)]
pub(crate) struct User {
    pub(crate) name: &'static str,
    runs: Arc<Mutex<Vec<String>>>,
}

impl User {
    pub(crate) fn named(name: &'static str) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    pub(crate) fn runs(&self) -> Vec<String> {
        self.runs.lock().unwrap().clone()
    }

    fn note(&self, run: String) -> String {
        let mut runs = self.runs.lock().unwrap();
        runs.push(run.clone());
        format!("{run} for {}, run {}", self.name, runs.len())
    }

    pub(crate) fn call(&self, registry: &Registry<Self>, tool: &str, arguments: &str) -> Outcome {
        self.send(registry, Call::new(tool, arguments))
    }

    pub(crate) fn send(&self, registry: &Registry<Self>, call: Call) -> Outcome {
        block_on(registry.call_one(self, call))
    }

    pub(crate) fn approve(&self, registry: &Registry<Self>, held: &Outcome) -> Outcome {
        block_on(registry.resume(self, held.pending().unwrap().token(), Decision::Approve))
    }
}

/// Leave a tip.
#[tool(writes)]
pub(crate) fn tip(
    #[context] user: &User,
    /// The amount.
    euros: u32,
    /// Who gets it.
    #[arg(default = "waiter")]
    to: String,
) -> String {
    user.note(format!("tip {euros} {to}"))
}

/// Pay an amount back.
#[tool(destructive, confirm)]
fn refund(
    #[context] user: &User,
    /// The amount.
    euros: u32,
) -> String {
    user.note(format!("refund {euros}"))
}

/// Close an account.
#[tool(destructive, confirm, once = "10m", title = "Close account")]
fn close_account(
    #[context] user: &User,
    /// The account's number.
    account: u64,
) -> String {
    user.note(format!("close {account}"))
}

/// Order a pizza. It is noted first, and may fail afterwards.
#[tool(writes, once = "10m", timeout = "50ms")]
async fn order_pizza(
    #[context] user: &User,
    /// The pizza.
    kind: &str,
    /// What happens next: an error's kind, `panic` or `hang`.
    then: Option<&str>,
) -> Result<String, ToolError> {
    let done = user.note(format!("pizza {kind}"));
    match then {
        None => Ok(done),
        Some("panic") => panic!("the oven broke"),
        Some("hang") => std::future::pending().await,
        Some(kind) => Err(ToolError::new(
            serde_json::from_value::<ErrorKind>(kind.into()).unwrap(),
            "No.",
        )),
    }
}

#[derive(Serialize, JsonSchema)]
struct Ticket {
    id: u32,
    note: String,
}

/// Open a ticket.
#[tool(writes, once = "1s", fields)]
fn open_ticket(#[context] user: &User) -> Ticket {
    Ticket {
        id: 7,
        note: user.note("ticket".into()),
    }
}

/// Read the balance.
#[tool(read_only)]
fn balance(#[context] user: &User) -> usize {
    user.runs().len()
}

pub(crate) fn all_tools() -> Tools<User> {
    tools![
        tip,
        refund,
        close_account,
        order_pizza,
        open_ticket,
        balance
    ]
}

pub(crate) fn builder() -> RegistryBuilder<User> {
    Registry::builder()
        .tools(all_tools())
        .scope(|user| user.name.to_owned())
}

pub(crate) fn bank() -> (Registry<User>, User) {
    (builder().build().unwrap(), User::named("ann"))
}

#[test]
fn declarations() {
    tool_tests::reviewed("bank", all_tools());
}
