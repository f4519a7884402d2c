//! `#[tool]` and `tool-agent`, with their defaults, Ollama's format and calls read from text.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_agent::{Agent, Calling, Event, Format, Http, Limit, Step};
use tool_runtime::{Decision, Registry, tool, tools};

use super::setup::{self, Ending, NO_ARCHIVE, NO_CUSTOMERS, NO_ORDERS, Setup};
use crate::shop::{Customer, Order, Shop, ShopError};
use crate::tap::TIMEOUT;
use crate::trace::Call;

const ORDER_ID: &str = "^ORD-[0-9]{1,12}$";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    /// Paid, not yet sent.
    Pending,
    /// Handed to the carrier.
    Shipped,
    /// Stopped before it was sent.
    Cancelled,
    /// Paid back after it was sent.
    Refunded,
}

/// Search one customer's orders by email address.
///
/// Only the last 24 months are indexed. For older orders use `fetch_order_archive`.
///
/// Returns at most `limit` orders, newest first; an empty list when the customer has none.
#[tool(read_only, closed_world, empty = NO_ORDERS)]
fn search_orders(
    #[context] shop: &Shop,
    /// The customer's whole email address, in any letter case.
    email: &str,
    /// Only orders in this state. Omit for all.
    status: Option<Status>,
    /// Most orders to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> Result<Vec<Order>, ShopError> {
    let status = status.map(|status| match status {
        Status::Pending => "pending",
        Status::Shipped => "shipped",
        Status::Cancelled => "cancelled",
        Status::Refunded => "refunded",
    });
    shop.search_orders(email, status, limit)
}

/// Fetch one customer's archived orders of one year.
///
/// Use it for orders that are more than 24 months old. For newer ones use `search_orders`.
///
/// Returns all of that year's archived orders, newest first; an empty list when there are none.
#[tool(read_only, closed_world, empty = NO_ARCHIVE)]
fn fetch_order_archive(
    #[context] shop: &Shop,
    /// The customer's whole email address, in any letter case.
    email: &str,
    /// The year in which the orders were placed.
    #[arg(range = 2000..=2100)]
    year: u16,
) -> Result<Vec<Order>, ShopError> {
    shop.fetch_order_archive(email, year)
}

/// Search customers by a part of their name or email address.
///
/// Use it when you lack the exact email address. If you have it, use `get_customer`.
///
/// Returns at most `limit` customers, by name; an empty list when nobody matches.
#[tool(read_only, closed_world, empty = NO_CUSTOMERS)]
fn search_customers(
    #[context] shop: &Shop,
    /// A part of the name or the email address, in any letter case.
    #[arg(length = 2..=100)]
    query: &str,
    /// Most customers to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> Result<Vec<Customer>, ShopError> {
    shop.search_customers(query, limit)
}

/// Get one customer by id or by email address.
///
/// Use it to check who an id or an address belongs to. With only a name, use `search_customers`.
///
/// Returns the customer's id, name and email address.
#[tool(read_only, closed_world, exactly_one_of(id, email))]
fn get_customer(
    #[context] shop: &Shop,
    /// The customer's number.
    id: Option<u32>,
    /// The customer's whole email address, in any letter case.
    email: Option<&str>,
) -> Result<Customer, ShopError> {
    shop.get_customer(id, email)
}

/// Cancel an order that has not been shipped, and return its money.
///
/// Use it when the customer no longer wants a pending order. For a shipped one use `refund_order`.
///
/// Returns a sentence that says whether it was cancelled now, or had been already.
#[tool(writes, idempotent, closed_world)]
fn cancel_order(
    #[context] shop: &Shop,
    /// The order's id, such as ORD-1234.
    #[arg(pattern = ORDER_ID)]
    order_id: &str,
) -> Result<String, ShopError> {
    shop.cancel_order(order_id)
}

/// Pay a shipped order's whole price back. It cannot be undone.
///
/// Use it when the customer asks for their money back. For an unshipped order use `cancel_order`.
///
/// Returns a sentence with the amount that was paid back.
#[tool(destructive, closed_world, confirm, once = "10m")]
fn refund_order(
    #[context] shop: &Shop,
    /// The order's id, such as ORD-1234.
    #[arg(pattern = ORDER_ID)]
    order_id: &str,
    /// Why the customer wants the money back, for the records.
    #[arg(length = 1..=200)]
    reason: &str,
) -> Result<String, ShopError> {
    shop.refund_order(order_id, reason)
}

pub async fn play(task: &Setup<'_>) -> Result<Ending> {
    let tools = tools![
        search_orders,
        fetch_order_archive,
        search_customers,
        get_customer,
        cancel_order,
        refund_order,
    ];
    let registry = Registry::builder().tools(tools).single_user().build()?;
    let model = Http::new(Format::Ollama, task.tap.url(), task.model)
        .temperature(setup::TEMPERATURE)
        .max_tokens(setup::MAX_TOKENS)
        .stream(false)
        // The tap ends a slow request, and a failed task is played again whole, as on rig's side.
        .timeout(2 * TIMEOUT)
        .retries(0);
    let mut chat = Agent::new(registry, Format::Ollama)
        .system(setup::system())
        .calling(Calling::NativeOrText)
        .max_turns(setup::MAX_TURNS)
        .chat();
    chat.say(task.request);

    let mut last_text = String::new();
    loop {
        let run = chat.run(&model, task.shop).on_event(|event| match event {
            Event::Text(text) => last_text = text,
            Event::Result { call, outcome, .. } => task.tap.log().record(Call {
                tool: call.tool().to_owned(),
                arguments: call.arguments().to_string(),
                result: outcome.text().to_owned(),
                error: outcome.error().map(|error| error.code().to_owned()),
                repairs: outcome.repairs().iter().map(|fix| json!(fix)).collect(),
            }),
            _ => {}
        });
        let (answer, stopped) = match run.await {
            Ok(Step::Approval(waiting)) => {
                for pending in waiting {
                    chat.decide(pending.token(), Decision::Approve)?;
                }
                continue;
            }
            Ok(Step::Answer(text) | Step::Refused(text)) => (text, None),
            // rig gives a text that was cut off as the answer, so it is judged here too.
            Ok(Step::Stopped(limit @ Limit::OutputTokens)) => (last_text, Some(limit.to_string())),
            Ok(Step::Stopped(limit)) => (String::new(), Some(limit.to_string())),
            Ok(other) => (String::new(), Some(format!("{other:?}"))),
            Err(error) => (String::new(), Some(error.to_string())),
        };
        return Ok(Ending { answer, stopped });
    }
}
