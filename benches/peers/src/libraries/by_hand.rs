//! The floor: a `match` and serde, with no other check.

use serde_json::Value;

use super::library::{Library, Reply, finish};
use crate::orders::{self, Order, OrderError, Status};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// The customer's email address.
    customer_email: Option<String>,
    /// The order number.
    #[schemars(pattern(r"^ORD-[0-9]+$"))]
    order_id: Option<String>,
    /// Only orders in this state.
    status: Option<Status>,
    /// Most orders to return.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 50))]
    limit: u32,
}

fn default_limit() -> u32 {
    10
}

async fn search_orders(a: Arguments) -> Result<Vec<Order>, OrderError> {
    orders::search(a.customer_email, a.order_id, a.status, a.limit)
}

async fn dispatch(name: &str, arguments: &str) -> crate::error::Result<String> {
    match name {
        "search_orders" => {
            let found = search_orders(serde_json::from_str(arguments)?).await?;
            Ok(serde_json::to_string(&found)?)
        }
        _ => Err("unknown tool".into()),
    }
}

pub struct ByHand;

impl Library for ByHand {
    fn input_schema(&self) -> Value {
        schemars::schema_for!(Arguments).to_value()
    }

    fn call(&self, name: &str, arguments: &str, read: &mut dyn FnMut(Reply)) {
        match finish(dispatch(name, arguments)) {
            Ok(text) => read(Ok(&text)),
            Err(error) => read(Err(&error.to_string())),
        }
    }
}
