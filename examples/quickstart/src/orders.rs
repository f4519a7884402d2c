//! The tools, and how they fail.

use tool_runtime::{ToolError, Tools, tool, tools};

use crate::shop::{Customer, Order, Shop, Status};

#[derive(Debug, thiserror::Error, ToolError)]
enum LookupError {
    #[error("No customer has the email {0}.")]
    #[tool_error(not_found, use_instead = "search_customers")]
    NoCustomer(String),
}

#[derive(Debug, thiserror::Error, ToolError)]
enum CancelError {
    #[error("No order is numbered {0}.")]
    #[tool_error(not_found, use_instead = "search_orders")]
    NoOrder(u32),
    #[error("Order {0} has already been sent.")]
    #[tool_error(conflict, code = "already_shipped", hint = "Offer a return.")]
    Shipped(u32),
}

/// Search one customer's orders by email address.
///
/// # When not to use
/// If you only know a name, get the address from [`search_customers`] first.
///
/// # Returns
/// At most `limit` orders, newest first; an empty list when the customer has none.
#[tool(read_only, closed_world)]
fn search_orders(
    #[context] shop: &Shop,
    /// The customer's whole email address, in any letter case.
    email: &str,
    /// Only orders in this state. Omit for all.
    status: Option<Status>,
    /// Most orders to return.
    #[arg(default = 10, range = 1..=50)]
    limit: usize,
) -> Result<Vec<Order>, LookupError> {
    let customer = (shop.customers.iter())
        .find(|customer| customer.email.eq_ignore_ascii_case(email))
        .ok_or_else(|| LookupError::NoCustomer(email.to_owned()))?;
    let orders = shop.orders();
    let found = orders.iter().rev().filter(|order| {
        order.email == customer.email && status.is_none_or(|status| order.status == status)
    });
    Ok(found.take(limit).cloned().collect())
}

/// Find customers by name, to learn their email addresses.
///
/// # Returns
/// Every customer who matches; an empty list when nobody does.
#[tool(read_only, closed_world)]
fn search_customers<'s>(
    #[context] shop: &'s Shop,
    /// Any part of the name, in any letter case.
    #[arg(length = 1..=100)]
    name: &str,
) -> Vec<&'s Customer> {
    let name = name.to_lowercase();
    let matches = |customer: &&Customer| customer.name.to_lowercase().contains(&name);
    shop.customers.iter().filter(matches).collect()
}

/// Cancel an order that has not been sent.
///
/// Use it when the customer no longer wants a pending order. The order is kept, marked as cancelled.
#[tool(writes, idempotent, closed_world)]
fn cancel_order(
    #[context] shop: &Shop,
    /// The order's number, from [`search_orders`].
    order_id: u32,
) -> Result<Order, CancelError> {
    let mut orders = shop.orders();
    let order = orders.iter_mut().find(|order| order.order_id == order_id);
    let order = order.ok_or(CancelError::NoOrder(order_id))?;
    if order.status == Status::Shipped {
        return Err(CancelError::Shipped(order_id));
    }
    order.status = Status::Cancelled;
    Ok(order.clone())
}

pub(crate) fn tools() -> Tools<Shop> {
    tools![search_orders, search_customers, cancel_order]
}

#[test]
fn declarations_are_as_reviewed() {
    let registry = tool_runtime::Registry::new(tools()).unwrap();
    for declaration in registry.declarations() {
        let json = serde_json::to_string_pretty(declaration).unwrap();
        insta::assert_snapshot!(declaration.name(), json);
    }
}
