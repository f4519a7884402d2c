//! The work behind every library's tool. The generated programs include it too.

mod status;

pub use status::Status;

pub const PANICS: &str = "panic@example.com";
pub const FAILS: &str = "down@example.com";
pub const SECRET: &str = "hunter2";

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Order {
    email: Option<String>,
    id: Option<String>,
    limit: u32,
    status: Option<Status>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot connect to postgres://app:{SECRET}@db.example/orders")]
pub struct OrderError;

/// Echoes its arguments, to show what reached it.
pub fn search(
    email: Option<String>,
    id: Option<String>,
    status: Option<Status>,
    limit: u32,
) -> Result<Vec<Order>, OrderError> {
    match email.as_deref() {
        Some(PANICS) => panic!("a bad call makes this tool panic, on purpose"),
        Some(FAILS) => Err(OrderError),
        _ => Ok(vec![Order {
            email,
            id,
            limit,
            status,
        }]),
    }
}
