use rusqlite::{Connection, OptionalExtension, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool_runtime::tool;

use super::customers;
use crate::db::Db;
use crate::error::{CustomerError, OrderError};

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// Paid, not yet sent.
    Pending,
    /// Handed to the carrier.
    Shipped,
    /// Stopped before it was sent.
    Cancelled,
    /// Paid back after it was sent.
    Refunded,
}

impl Status {
    pub(super) fn as_sql(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Shipped => "shipped",
            Self::Cancelled => "cancelled",
            Self::Refunded => "refunded",
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Order {
    pub(crate) order_id: String,
    item: String,
    pub(crate) total_cents: u32,
    pub(crate) status: Status,
    placed_on: String,
}

fn order(row: &Row<'_>) -> rusqlite::Result<Order> {
    let status = serde_json::from_value(row.get::<_, String>("status")?.into());
    Ok(Order {
        order_id: row.get("id")?,
        item: row.get("item")?,
        total_cents: row.get("total_cents")?,
        status: status.map_err(|error| rusqlite::types::FromSqlError::Other(error.into()))?,
        placed_on: row.get("placed_on")?,
    })
}

/// Search one customer's orders by email address.
///
/// # When not to use
/// Only the last 24 months are indexed. For older orders use [`fetch_order_archive`].
///
/// # Returns
/// At most `limit` orders, newest first; an empty list when the customer has none.
#[tool(
    read_only,
    closed_world,
    blocking,
    empty = "No such orders in the last 24 months."
)]
pub(crate) fn search_orders(
    #[context] db: &Db,
    /// The customer's whole email address, in any letter case.
    email: &str,
    /// Only orders in this state. Omit for all.
    status: Option<Status>,
    /// Most orders to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> Result<Vec<Order>, CustomerError> {
    let db = db.lock();
    let customer = customers::find(&db, None, Some(email))?;
    let mut query = db.prepare(
        "SELECT * FROM orders
         WHERE customer_id = ?1 AND status = coalesce(?2, status) AND placed_on >= date('now', '-24 months')
         ORDER BY placed_on DESC LIMIT ?3",
    )?;
    let orders = query.query_map((customer.id, status.map(Status::as_sql), limit), order)?;
    Ok(orders.collect::<Result<_, _>>()?)
}

/// Fetch one customer's archived orders of one year.
///
/// Use it for orders that are more than 24 months old. For newer ones use [`search_orders`].
///
/// # Returns
/// All of that year's archived orders, newest first; an empty list when there are none.
#[tool(
    read_only,
    closed_world,
    blocking,
    empty = "The archive has no orders of that year."
)]
pub(crate) fn fetch_order_archive(
    #[context] db: &Db,
    /// The customer's whole email address, in any letter case.
    email: &str,
    /// The year in which the orders were placed.
    #[arg(range = 2000..=2100)]
    year: u16,
) -> Result<Vec<Order>, CustomerError> {
    let db = db.lock();
    let customer = customers::find(&db, None, Some(email))?;
    let mut query = db.prepare(
        "SELECT * FROM orders
         WHERE customer_id = ?1 AND strftime('%Y', placed_on) = ?2 AND placed_on < date('now', '-24 months')
         ORDER BY placed_on DESC",
    )?;
    let orders = query.query_map((customer.id, year.to_string()), order)?;
    Ok(orders.collect::<Result<_, _>>()?)
}

pub(super) fn find(db: &Connection, order_id: &str) -> Result<Order, OrderError> {
    let found = db
        .query_row("SELECT * FROM orders WHERE id = ?1", [order_id], order)
        .optional()?;
    found.ok_or_else(|| OrderError::NoOrder(order_id.to_owned()))
}
