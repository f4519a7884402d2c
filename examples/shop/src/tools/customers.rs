use rusqlite::{Connection, OptionalExtension, Row};
use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{ToolError, tool};

use crate::db::Db;
use crate::error::CustomerError;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Customer {
    pub(crate) id: u32,
    name: String,
    email: String,
}

fn customer(row: &Row<'_>) -> rusqlite::Result<Customer> {
    Ok(Customer {
        id: row.get("id")?,
        name: row.get("name")?,
        email: row.get("email")?,
    })
}

/// Search customers by a part of their name or email address.
///
/// Use it when you lack the exact email address. If you have it, use [`get_customer`].
///
/// # Returns
/// At most `limit` customers, by name; an empty list when nobody matches.
#[tool(
    read_only,
    closed_world,
    blocking,
    empty = "Nobody matches. Try a shorter part of the name."
)]
pub(crate) fn search_customers(
    #[context] db: &Db,
    /// A part of the name or the email address, in any letter case.
    #[arg(length = 2..=100)]
    query: &str,
    /// Most customers to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> Result<Vec<Customer>, ToolError> {
    matching(&db.lock(), query, limit).map_err(ToolError::database_error)
}

/// Get one customer by id or by email address.
///
/// Use it to check who an id or an address belongs to. With only a name, use [`search_customers`].
///
/// # Returns
/// The customer's id, name and email address.
#[tool(read_only, closed_world, blocking, exactly_one_of(id, email))]
pub(crate) fn get_customer(
    #[context] db: &Db,
    /// The customer's number.
    id: Option<u32>,
    /// The customer's whole email address, in any letter case.
    email: Option<&str>,
) -> Result<Customer, CustomerError> {
    find(&db.lock(), id, email)
}

pub(super) fn find(
    db: &Connection,
    id: Option<u32>,
    email: Option<&str>,
) -> Result<Customer, CustomerError> {
    let found = db.query_row(
        "SELECT * FROM customers WHERE id = ?1 OR email = ?2",
        (id, email),
        customer,
    );
    if let Some(found) = found.optional()? {
        return Ok(found);
    }
    let mailbox = email
        .and_then(|email| email.split('@').next())
        .filter(|mailbox| mailbox.len() > 1);
    let near = mailbox
        .map(|mailbox| matching(db, mailbox, 3))
        .transpose()?
        .unwrap_or_default();
    Err(CustomerError::NoCustomer {
        wanted: id.map_or("that email address".into(), |id| format!("the id {id}")),
        near: near.into_iter().map(|customer| customer.email).collect(),
    })
}

fn matching(db: &Connection, part: &str, limit: u32) -> rusqlite::Result<Vec<Customer>> {
    let sql = "SELECT * FROM customers WHERE instr(lower(name || ' ' || email), lower(?1)) ORDER BY name LIMIT ?2";
    db.prepare(sql)?
        .query_map((part, limit), customer)?
        .collect()
}
