//! Tools that note each start.

use std::future::poll_fn;
use std::sync::Mutex;
use std::task::Poll;

use pollster::block_on;
use tool_agent::{Agent, Chat, Format, Model, Step};
use tool_runtime::{
    CallInfo, Cancel, Output, Pending, Progress, Registry, RegistryBuilder, ToolError, Verdict,
    tool, tools,
};

#[derive(Default)]
pub(crate) struct Shop {
    runs: Mutex<Vec<String>>,
    /// `stall` and `browse` cancel it, as a person might while they run.
    pub(crate) cancel: Cancel,
}

impl Shop {
    fn note(&self, run: String) -> String {
        self.runs.lock().unwrap().push(run.clone());
        run
    }

    pub(crate) fn runs(&self) -> Vec<String> {
        self.runs.lock().unwrap().clone()
    }

    #[track_caller]
    pub(crate) fn run(&self, chat: &mut Chat<Self>, model: &impl Model) -> Step {
        block_on(chat.run(model, self)).unwrap()
    }

    /// Drops the run once `stall` has started, as a host does whose client has gone.
    pub(crate) fn drop_run_in_stall(&self, chat: &mut Chat<Self>, model: &impl Model) {
        let (mut run, before) = (chat.run(model, self).into_future(), self.runs().len());
        block_on(poll_fn(|task| {
            assert!(run.as_mut().poll(task).is_pending());
            let stalled = self.runs()[before..]
                .iter()
                .any(|run| run.starts_with("stall"));
            if stalled {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        }));
    }

    #[track_caller]
    pub(crate) fn run_to_approval(
        &self,
        chat: &mut Chat<Self>,
        model: &impl Model,
    ) -> Vec<Pending> {
        match self.run(chat, model) {
            Step::Approval(pending) => pending,
            other => panic!("{other:?}"),
        }
    }
}

/// Look at an order.
#[tool(read_only)]
fn look(
    #[context] shop: &Shop,
    /** The order. */
    n: u32,
) -> Result<String, ToolError> {
    match n {
        404 => Err(ToolError::not_found("No such order.")),
        500 => Err(ToolError::database_error("the password is hunter2")),
        _ => Ok(shop.note(format!("look {n}"))),
    }
}

/// Read an order's card details.
#[tool(read_only, confirm)]
fn peek(
    #[context] shop: &Shop,
    /** The order. */
    n: u32,
) -> String {
    shop.note(format!("peek {n}"))
}

/// Show an order's parcel.
#[tool(read_only)]
fn photo(
    #[call] call: &CallInfo,
    /** The order. */
    n: u32,
) -> Output {
    call.report(Progress::new(n));
    Output::new()
        .with_text("The parcel.")
        .with_image(b"png", "image/png")
}

/// Ship an order.
#[tool(writes, name = "orders.ship")]
fn ship(
    #[context] shop: &Shop,
    /** The order. */
    n: u32,
) -> Result<String, ToolError> {
    let run = shop.note(format!("ship {n}"));
    match n {
        500 => Err(ToolError::timeout("The carrier did not answer.")),
        _ => Ok(run),
    }
}

/// Pay an amount back.
#[tool(destructive, confirm)]
fn refund(
    #[context] shop: &Shop,
    /** The amount. */
    n: u32,
) -> String {
    shop.note(format!("refund {n}"))
}

/// Send an invoice.
#[tool(writes, once = "10m")]
fn invoice(
    #[context] shop: &Shop,
    /** The order. */
    n: u32,
) -> String {
    shop.note(format!("invoice {n}"))
}

/// Write without end.
#[tool(writes)]
async fn stall(
    #[context] shop: &Shop,
    /** The order. */
    n: u32,
) {
    shop.note(format!("stall {n}"));
    shop.cancel.cancel();
    std::future::pending().await
}

/// Read without end, the first time.
#[tool(read_only)]
async fn browse(
    #[context] shop: &Shop,
    /** The order. */
    n: u32,
) -> String {
    if !shop.cancel.is_cancelled() {
        shop.cancel.cancel();
        std::future::pending::<()>().await;
    }
    shop.note(format!("browse {n}"))
}

pub(crate) fn builder() -> RegistryBuilder<Shop> {
    Registry::builder()
        .tools(tools![
            look, peek, photo, ship, refund, invoice, stall, browse
        ])
        .single_user()
        .guard(
            |_, call| match (call.tool(), call.arguments()["n"].as_u64()) {
                ("refund", Some(1000..)) => {
                    Verdict::Refuse(ToolError::forbidden("That is too much."))
                }
                ("refund", Some(100..)) => Verdict::Ask("That is a lot.".into()),
                _ => Verdict::Allow,
            },
        )
}

/// An agent whose registry has no scope.
pub(crate) fn unscoped(format: Format) -> Agent<Shop> {
    Agent::new(Registry::new(tools![ship, stall]).unwrap(), format)
}

pub(crate) fn agent(format: Format) -> Agent<Shop> {
    Agent::new(builder().build().unwrap(), format)
}

/// A chat in which the user has spoken.
pub(crate) fn start(agent: &Agent<Shop>) -> Chat<Shop> {
    let mut chat = agent.chat();
    chat.say("Go on.");
    chat
}

/// A copy of the chat that has been through JSON text.
pub(crate) fn reload(agent: &Agent<Shop>, chat: &Chat<Shop>) -> Chat<Shop> {
    let saved = serde_json::to_string(chat.state()).unwrap();
    agent
        .restore(serde_json::from_str(&saved).unwrap())
        .unwrap()
}
