use rusqlite::{Connection, TransactionBehavior};
use tool_runtime::tool;

use super::orders::{Order, Status, find};
use crate::db::Db;
use crate::error::OrderError;
use crate::session::Clerk;

const ORDER_ID: &str = "^ORD-[0-9]{1,12}$";

/// Cancel an order that has not been shipped, and return its money.
///
/// Use it when the customer no longer wants a pending order. For a shipped one use [`refund_order`].
///
/// # Returns
/// A sentence that says whether it was cancelled now, or had been already.
#[tool(writes, idempotent, closed_world, blocking)]
pub(crate) fn cancel_order(
    #[context] db: &Db,
    /// The order's id, such as ORD-1234.
    #[arg(pattern = ORDER_ID)]
    order_id: &str,
) -> Result<String, OrderError> {
    let mut db = db.lock();
    let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match find(&change, order_id)?.status {
        Status::Pending => set_status(&change, order_id, Status::Cancelled)?,
        Status::Cancelled => return Ok(format!("{order_id} is already cancelled.")),
        Status::Shipped => return Err(OrderError::Shipped(order_id.into())),
        Status::Refunded => return Err(OrderError::PaidBack(order_id.into())),
    }
    change.commit()?;
    Ok(format!("{order_id} is now cancelled."))
}

/// Pay a shipped order's whole price back. It cannot be undone, so the user is asked first.
///
/// Use it when the customer asks for their money back. For an order that has not been shipped use
/// [`cancel_order`].
///
/// # Returns
/// A sentence with the amount that was paid back.
#[tool(
    destructive,
    closed_world,
    blocking,
    confirm = describe_refund,
    once = "10m",
    title = "Refund an order"
)]
pub(crate) fn refund_order(
    #[context] db: &Db,
    #[context] clerk: &Clerk,
    /// The order's id, such as ORD-1234.
    #[arg(pattern = ORDER_ID)]
    order_id: &str,
    /// Why the customer wants the money back, for the records.
    #[arg(length = 1..=200)]
    reason: &str,
) -> Result<String, OrderError> {
    let mut db = db.lock();
    let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // The order may have changed while the person was deciding.
    let order = refundable(&change, order_id)?;
    set_status(&change, order_id, Status::Refunded)?;
    change.execute(
        "INSERT INTO refunds VALUES (?1, ?2, ?3)",
        (order_id, reason, &clerk.0),
    )?;
    change.commit()?;
    Ok(format!("{} was paid back for {order_id}.", price(&order)))
}

/// The question that the person is asked. Nobody is asked about an order that cannot be refunded.
fn describe_refund(db: &Db, _: &Clerk, order_id: &str, _: &str) -> Result<String, OrderError> {
    let db = db.lock();
    let order = refundable(&db, order_id)?;
    let customer: String = db.query_row(
        "SELECT format('%s (%s)', name, email) FROM customers
         JOIN orders ON customer_id = customers.id WHERE orders.id = ?1",
        [order_id],
        |row| row.get(0),
    )?;
    Ok(format!(
        "Refund {} to {customer} for {order_id}?",
        price(&order)
    ))
}

fn refundable(db: &Connection, order_id: &str) -> Result<Order, OrderError> {
    let order = find(db, order_id)?;
    match order.status {
        Status::Shipped => Ok(order),
        Status::Pending => Err(OrderError::NotShipped(order.order_id)),
        Status::Cancelled | Status::Refunded => Err(OrderError::PaidBack(order.order_id)),
    }
}

fn price(order: &Order) -> String {
    let (euros, cents) = (order.total_cents / 100, order.total_cents % 100);
    format!("{euros}.{cents:02} EUR")
}

fn set_status(db: &Connection, order_id: &str, status: Status) -> rusqlite::Result<()> {
    db.execute(
        "UPDATE orders SET status = ?2 WHERE id = ?1",
        (order_id, status.as_sql()),
    )
    .map(drop)
}
