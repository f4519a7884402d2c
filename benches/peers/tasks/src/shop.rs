//! The function bodies that both sides call: those of `examples/shop`, on more data and a fixed date.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OptionalExtension, Params, Row};
use schemars::JsonSchema;
use serde::Serialize;

/// The day on which every task takes place, so that a replay gives the same results.
pub const TODAY: &str = "2026-03-16";

/// Each order's status, by its id. The tools can change nothing else, but for a refund's record.
pub type Statuses = BTreeMap<String, String>;

/// The attributes are our side's advice to the model. rig's side gives the same in `sides/rig.rs`.
#[derive(Debug, thiserror::Error, tool_runtime::ToolError)]
pub enum ShopError {
    #[error("No customer matches {wanted}.")]
    #[tool_error(
        not_found,
        hint = "Check the spelling.",
        use_instead = "search_customers"
    )]
    NoCustomer {
        wanted: String,
        #[tool_error(did_you_mean)]
        near: Vec<String>,
    },
    #[error("There is no order {0}.")]
    #[tool_error(not_found, use_instead = "search_orders")]
    NoOrder(String),
    #[error("{0} has been shipped, so it cannot be cancelled.")]
    #[tool_error(conflict, code = "already_shipped", use_instead = "refund_order")]
    Shipped(String),
    #[error("{0} has not been shipped. Cancelling it returns the money.")]
    #[tool_error(conflict, code = "not_shipped", use_instead = "cancel_order")]
    NotShipped(String),
    #[error("The money for {0} has already been returned.")]
    #[tool_error(
        conflict,
        code = "already_paid_back",
        hint = "Tell the user; there is nothing left to do."
    )]
    PaidBack(String),
    #[error(transparent)]
    #[tool_error(database_error)]
    Database(#[from] rusqlite::Error),
}

type Result<T> = std::result::Result<T, ShopError>;

#[derive(Serialize, JsonSchema)]
pub struct Customer {
    id: u32,
    name: String,
    email: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Order {
    order_id: String,
    item: String,
    total_cents: u32,
    status: String,
    placed_on: String,
}

/// A connection to one task's database, which is in memory and lasts as long as any connection.
pub struct Shop {
    address: String,
    db: Mutex<Connection>,
}

impl Shop {
    /// A new database with the sample data.
    pub fn new() -> Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let shop = Self::connect(&format!("file:shop-{number}?mode=memory&cache=shared"))?;
        shop.db().execute_batch(include_str!("../data/shop.sql"))?;
        Ok(shop)
    }

    pub fn connect(address: &str) -> Result<Self> {
        Ok(Self {
            address: address.to_owned(),
            db: Mutex::new(Connection::open(address)?),
        })
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn statuses(&self) -> Result<Statuses> {
        let orders = self.rows("SELECT * FROM orders", [], order)?.into_iter();
        Ok(orders.map(|order| (order.order_id, order.status)).collect())
    }

    pub fn search_customers(&self, part: &str, limit: u32) -> Result<Vec<Customer>> {
        let sql = "SELECT * FROM customers WHERE instr(lower(name || ' ' || email), lower(?1))
                   ORDER BY name LIMIT ?2";
        self.rows(sql, (part, limit), customer)
    }

    pub fn get_customer(&self, id: Option<u32>, email: Option<&str>) -> Result<Customer> {
        let sql = "SELECT * FROM customers WHERE id = ?1 OR email = ?2";
        if let Some(found) = self.rows(sql, (id, email), customer)?.pop() {
            return Ok(found);
        }
        let near = match email.and_then(|email| email.split('@').next()) {
            Some(mailbox) if mailbox.len() > 1 => self.search_customers(mailbox, 3)?,
            _ => Vec::new(),
        };
        Err(ShopError::NoCustomer {
            wanted: id.map_or("that email address".into(), |id| format!("the id {id}")),
            near: near.into_iter().map(|customer| customer.email).collect(),
        })
    }

    pub fn search_orders(
        &self,
        email: &str,
        status: Option<&str>,
        limit: u32,
    ) -> Result<Vec<Order>> {
        let customer = self.get_customer(None, Some(email))?;
        let sql = "SELECT * FROM orders
                   WHERE customer_id = ?1 AND status = coalesce(?2, status)
                     AND placed_on >= date(?3, '-24 months')
                   ORDER BY placed_on DESC LIMIT ?4";
        self.rows(sql, (customer.id, status, TODAY, limit), order)
    }

    pub fn fetch_order_archive(&self, email: &str, year: u16) -> Result<Vec<Order>> {
        let customer = self.get_customer(None, Some(email))?;
        let sql = "SELECT * FROM orders
                   WHERE customer_id = ?1 AND strftime('%Y', placed_on) = ?2
                     AND placed_on < date(?3, '-24 months')
                   ORDER BY placed_on DESC";
        self.rows(sql, (customer.id, year.to_string(), TODAY), order)
    }

    pub fn cancel_order(&self, id: &str) -> Result<String> {
        let db = self.db();
        match find_order(&db, id)?.status.as_str() {
            "pending" => {
                db.execute("UPDATE orders SET status = 'cancelled' WHERE id = ?1", [id])?
            }
            "cancelled" => return Ok(format!("{id} is already cancelled.")),
            "shipped" => return Err(ShopError::Shipped(id.into())),
            _ => return Err(ShopError::PaidBack(id.into())),
        };
        Ok(format!("{id} is now cancelled."))
    }

    pub fn refund_order(&self, id: &str, reason: &str) -> Result<String> {
        let mut db = self.db();
        let change = db.transaction()?;
        let order = find_order(&change, id)?;
        match order.status.as_str() {
            "shipped" => {}
            "pending" => return Err(ShopError::NotShipped(id.into())),
            _ => return Err(ShopError::PaidBack(id.into())),
        }
        change.execute("UPDATE orders SET status = 'refunded' WHERE id = ?1", [id])?;
        change.execute("INSERT INTO refunds VALUES (?1, ?2)", (id, reason))?;
        change.commit()?;
        let (euros, cents) = (order.total_cents / 100, order.total_cents % 100);
        Ok(format!("{euros}.{cents:02} EUR was paid back for {id}."))
    }

    fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let db = self.db();
        let mut query = db.prepare(sql)?;
        let rows = query.query_map(values, read)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

fn find_order(db: &Connection, id: &str) -> Result<Order> {
    let found = db.query_row("SELECT * FROM orders WHERE id = ?1", [id], order);
    (found.optional()?).ok_or_else(|| ShopError::NoOrder(id.to_owned()))
}

fn customer(row: &Row<'_>) -> rusqlite::Result<Customer> {
    Ok(Customer {
        id: row.get("id")?,
        name: row.get("name")?,
        email: row.get("email")?,
    })
}

fn order(row: &Row<'_>) -> rusqlite::Result<Order> {
    Ok(Order {
        order_id: row.get("id")?,
        item: row.get("item")?,
        total_cents: row.get("total_cents")?,
        status: row.get("status")?,
        placed_on: row.get("placed_on")?,
    })
}
