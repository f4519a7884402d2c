//! `#[rig_tool]` and rig's agent, with all that rig leaves to its user written by hand.
//!
//! - The doc comments are those of `ours.rs`. Ollama drops a schema's limits and defaults, so each
//!   comment goes on to say what our side's attributes declare.
//! - The functions check those limits. Every error is a `ToolExecutionError`, whose text rig shows
//!   to the model, and gives the same advice as on our side. So does an empty result.
//! - A hook answers an unknown tool, an empty reply and a call written as text, each of which would
//!   otherwise end the run.
//!
//! Nothing here repairs arguments or parses calls out of text, which would be a library of its own.

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::Result;
use rig_agent::agent::{
    InvalidToolCallAction, InvalidToolCallContext, InvalidToolCallReason, ModelTurnAction,
    ModelTurnFinished, OutcomeAction, OutcomeEvent,
};
use rig_agent::{AgentBuilder, AgentHook, HookContext};
use rig_core::completion::FinishReason;
use rig_core::message::AssistantContent;
use rig_core::providers::ollama::OllamaConfig;
use rig_core::tool::{ToolContext, ToolExecutionError, ToolOutput};
use rig_derive::{ContextValue, rig_tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::setup::{self, Ending, NO_ARCHIVE, NO_CUSTOMERS, NO_ORDERS, Setup};
use crate::shop::{Customer, Shop, ShopError};
use crate::tap::Log;
use crate::trace::Call;

// Without `inline` it would be a `$ref`, and with docs on its variants a `oneOf`. Ollama drops both.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Status {
    Pending,
    Shipped,
    Cancelled,
    Refunded,
}

/// Search one customer's orders by email address.
///
/// Only the last 24 months are indexed. For older orders use `fetch_order_archive`.
///
/// Returns at most `limit` orders, newest first; an empty list when the customer has none.
#[rig_tool]
fn search_orders(
    #[rig(context)] context: &mut ToolContext,
    /// The customer's whole email address, in any letter case.
    email: String,
    /// Only orders in this state. Omit for all.
    /// - pending: Paid, not yet sent.
    /// - shipped: Handed to the carrier.
    /// - cancelled: Stopped before it was sent.
    /// - refunded: Paid back after it was sent.
    status: Option<Status>,
    /// Most orders to return. From 1 to 50. Default: 10.
    limit: Option<u32>,
) -> Result<ToolOutput, ToolExecutionError> {
    let limit = within("limit", limit.unwrap_or(10), 1..=50)?;
    let status = status.map(|status| match status {
        Status::Pending => "pending",
        Status::Shipped => "shipped",
        Status::Cancelled => "cancelled",
        Status::Refunded => "refunded",
    });
    let orders = shop(context)?.search_orders(&email, status, limit)?;
    list(&orders, NO_ORDERS)
}

/// Fetch one customer's archived orders of one year.
///
/// Use it for orders that are more than 24 months old. For newer ones use `search_orders`.
///
/// Returns all of that year's archived orders, newest first; an empty list when there are none.
#[rig_tool]
fn fetch_order_archive(
    #[rig(context)] context: &mut ToolContext,
    /// The customer's whole email address, in any letter case.
    email: String,
    /// The year in which the orders were placed. From 2000 to 2100.
    year: u16,
) -> Result<ToolOutput, ToolExecutionError> {
    let year = within("year", year, 2000..=2100)?;
    let orders = shop(context)?.fetch_order_archive(&email, year)?;
    list(&orders, NO_ARCHIVE)
}

/// Search customers by a part of their name or email address.
///
/// Use it when you lack the exact email address. If you have it, use `get_customer`.
///
/// Returns at most `limit` customers, by name; an empty list when nobody matches.
#[rig_tool]
fn search_customers(
    #[rig(context)] context: &mut ToolContext,
    /// A part of the name or the email address, in any letter case. From 2 to 100 characters.
    query: String,
    /// Most customers to return. From 1 to 50. Default: 10.
    limit: Option<u32>,
) -> Result<ToolOutput, ToolExecutionError> {
    within("The length of query", query.chars().count(), 2..=100)?;
    let limit = within("limit", limit.unwrap_or(10), 1..=50)?;
    let customers = shop(context)?.search_customers(&query, limit)?;
    list(&customers, NO_CUSTOMERS)
}

/// Get one customer by id or by email address.
///
/// Use it to check who an id or an address belongs to. With only a name, use `search_customers`.
///
/// Returns the customer's id, name and email address.
///
/// Give exactly one of: id, email.
#[rig_tool]
fn get_customer(
    #[rig(context)] context: &mut ToolContext,
    /// The customer's number.
    id: Option<u32>,
    /// The customer's whole email address, in any letter case.
    email: Option<String>,
) -> Result<Customer, ToolExecutionError> {
    // Models often send an empty string for a parameter that they mean to leave out.
    let email = email.filter(|email| !email.is_empty());
    if id.is_some() == email.is_some() {
        return Err(invalid("Give exactly one of id and email."));
    }
    Ok(shop(context)?.get_customer(id, email.as_deref())?)
}

/// Cancel an order that has not been shipped, and return its money.
///
/// Use it when the customer no longer wants a pending order. For a shipped one use `refund_order`.
///
/// Returns a sentence that says whether it was cancelled now, or had been already.
#[rig_tool]
fn cancel_order(
    #[rig(context)] context: &mut ToolContext,
    /// The order's id, such as ORD-1234. It is ORD- followed by digits.
    order_id: String,
) -> Result<String, ToolExecutionError> {
    check_order_id(&order_id)?;
    Ok(shop(context)?.cancel_order(&order_id)?)
}

/// Pay a shipped order's whole price back. It cannot be undone.
///
/// Use it when the customer asks for their money back. For an unshipped order use `cancel_order`.
///
/// Returns a sentence with the amount that was paid back.
#[rig_tool]
fn refund_order(
    #[rig(context)] context: &mut ToolContext,
    /// The order's id, such as ORD-1234. It is ORD- followed by digits.
    order_id: String,
    /// Why the customer wants the money back, for the records. From 1 to 200 characters.
    reason: String,
) -> Result<String, ToolExecutionError> {
    check_order_id(&order_id)?;
    within("The length of reason", reason.chars().count(), 1..=200)?;
    Ok(shop(context)?.refund_order(&order_id, &reason)?)
}

/// rig's context holds data, so it has the database's address in place of a connection.
#[derive(Serialize, Deserialize, ContextValue)]
struct Database(String);

fn shop(context: &ToolContext) -> Result<Shop, ToolExecutionError> {
    let database = context.require::<Database>();
    let Database(address) = database.map_err(ToolExecutionError::from_error)?;
    Ok(Shop::connect(&address)?)
}

fn invalid(problem: &str) -> ToolExecutionError {
    ToolExecutionError::invalid_args(format!(
        "The tool was not run. {problem}\nFix the arguments and call it again."
    ))
}

fn within<T: PartialOrd + Display>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, ToolExecutionError> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    let problem = format!("{what} must be from {least} to {most}, but is {value}.");
    Err(invalid(&problem))
}

fn check_order_id(id: &str) -> Result<(), ToolExecutionError> {
    let digits = id.strip_prefix("ORD-").unwrap_or_default();
    if (1..=12).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(());
    }
    Err(invalid(&format!(
        "order_id must be ORD- followed by digits, such as ORD-1234, but is {id:?}."
    )))
}

fn list(rows: &[impl Serialize], if_empty: &str) -> Result<ToolOutput, ToolExecutionError> {
    if rows.is_empty() {
        return Ok(ToolOutput::text(format!("[]\n{if_empty}")));
    }
    let rows = serde_json::to_value(rows).map_err(ToolExecutionError::from_error)?;
    Ok(ToolOutput::json(rows))
}

impl From<ShopError> for ToolExecutionError {
    fn from(error: ShopError) -> Self {
        match &error {
            ShopError::NoCustomer { near, .. } => {
                let near: Vec<_> = near.iter().map(|email| format!("{email:?}")).collect();
                let guess = match near.join(" or ") {
                    near if near.is_empty() => near,
                    near => format!("Did you mean {near}?\n"),
                };
                Self::not_found(format!(
                    "{error}\n{guess}Check the spelling. Use search_customers instead."
                ))
            }
            ShopError::NoOrder(_) => {
                Self::not_found(format!("{error}\nUse search_orders instead."))
            }
            ShopError::Shipped(_) => Self::refused(format!("{error}\nUse refund_order instead.")),
            ShopError::NotShipped(_) => {
                Self::refused(format!("{error}\nUse cancel_order instead."))
            }
            ShopError::PaidBack(_) => Self::refused(format!(
                "{error}\nTell the user; there is nothing left to do."
            )),
            ShopError::Database(_) => Self::from_error(error),
        }
    }
}

/// Gives the model another try where rig would end the run, and records each call.
struct Recover(Log);

impl AgentHook for Recover {
    async fn on_model_turn_finished(
        &self,
        _: &HookContext,
        turn: ModelTurnFinished<'_>,
    ) -> ModelTurnAction {
        let mut text = String::new();
        for part in turn.content {
            match part {
                AssistantContent::ToolCall(_) => return ModelTurnAction::Continue,
                AssistantContent::Text(part) => text.push_str(&part.text),
                _ => {}
            }
        }
        let has_call = text.contains("<tool_call>")
            || text.contains("\"name\"") && text.contains("\"arguments\"");
        if turn.finish_reason == Some(&FinishReason::Length) {
            ModelTurnAction::Continue
        } else if text.trim().is_empty() {
            ModelTurnAction::retry_with_feedback(
                "Your reply was empty. Answer the user, or call one of your tools.",
            )
        } else if has_call {
            ModelTurnAction::retry_with_feedback(
                "That call was written as text, so it was not run. \
                 Send it again inside <tool_call></tool_call> tags.",
            )
        } else {
            ModelTurnAction::Continue
        }
    }

    async fn on_invalid_tool_call(
        &self,
        _: &HookContext,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        let (code, result) = match &call.reason {
            InvalidToolCallReason::MalformedArguments { error } => (
                "malformed_arguments",
                format!("The arguments are not a JSON object: {error}. Call the tool again."),
            ),
            _ => (
                "unknown_tool",
                format!(
                    "There is no tool named {}. The tools are: {}.",
                    call.tool_name,
                    call.allowed_tools.join(", ")
                ),
            ),
        };
        self.0.record(Call {
            tool: call.tool_name.clone(),
            arguments: call.args.clone().unwrap_or_default(),
            result: result.clone(),
            error: Some(code.to_owned()),
            repairs: Vec::new(),
        });
        Some(InvalidToolCallAction::skip(result))
    }

    async fn on_outcome(&self, _: &HookContext, event: OutcomeEvent<'_>) -> OutcomeAction {
        if let (Some(tool), Some(result)) = (event.tool_name(), event.tool_result()) {
            let error = result.error().or(result.refusal());
            self.0.record(Call {
                tool: tool.to_owned(),
                arguments: event.tool_args().unwrap_or_default().to_owned(),
                result: result.output().render(),
                error: error.map(|error| error.kind().to_string()),
                repairs: Vec::new(),
            });
        }
        OutcomeAction::proceed()
    }
}

pub async fn play(task: &Setup<'_>) -> Result<Ending> {
    let ollama = OllamaConfig::new().with_base_url(task.tap.url()).client();
    let agent = AgentBuilder::new(ollama.native_completion(task.model))
        .preamble(setup::system())
        .temperature(setup::TEMPERATURE)
        .max_tokens(setup::MAX_TOKENS.into())
        .default_max_turns(setup::MAX_TURNS as usize)
        .add_hook(Recover(task.tap.log().clone()))
        .tool(SearchOrders)
        .tool(FetchOrderArchive)
        .tool(SearchCustomers)
        .tool(GetCustomer)
        .tool(CancelOrder)
        .tool(RefundOrder)
        .build();
    let mut context = ToolContext::new();
    context.insert(Database(task.shop.address().to_owned()))?;

    let (answer, stopped) = match agent.prompt(task.request).tool_context(context).await {
        Ok(response) => (response.output(), None),
        Err(error) => (String::new(), Some(error.to_string())),
    };
    Ok(Ending { answer, stopped })
}
