//! tool-runtime, with every default.

use serde_json::{Value, json};
use tool_runtime::{Registry, tool, tools};

use super::library::{Library, Reply, finish};
use crate::orders::{self, Order, OrderError, Status};

/// Search a customer's orders.
#[tool(read_only)]
async fn search_orders(
    /// The customer's email address.
    customer_email: Option<String>,
    /// The order number.
    #[arg(pattern = r"^ORD-[0-9]+$")]
    order_id: Option<String>,
    /// Only orders in this state.
    status: Option<Status>,
    /// Most orders to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> Result<Vec<Order>, OrderError> {
    orders::search(customer_email, order_id, status, limit)
}

pub struct Ours(Registry);

impl Ours {
    pub fn new() -> crate::error::Result<Self> {
        Ok(Self(Registry::new(tools![search_orders])?))
    }
}

impl Library for Ours {
    fn input_schema(&self) -> Value {
        json!(self.0.declarations()[0].input_schema())
    }

    fn call(&self, name: &str, arguments: &str, read: &mut dyn FnMut(Reply)) {
        let outcome = finish(self.0.call(&(), name, arguments));
        let text = outcome.text();
        read(if outcome.is_error() {
            Err(text)
        } else {
            Ok(text)
        });
    }
}
