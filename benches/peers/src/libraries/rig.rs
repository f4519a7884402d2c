//! rig's macro, called through its `ToolSet`.

use rig::rig_tool;
use rig::tool::{ToolContext, ToolSet};
use serde_json::Value;

use super::library::{Library, Reply, finish};
use crate::orders::{self, Order, OrderError, Status};

// `#[rig_tool]` takes no schema attributes on a parameter, so constraints need types.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[schemars(inline)]
struct OrderId(#[schemars(pattern(r"^ORD-[0-9]+$"))] String);

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[schemars(inline)]
struct Limit(#[schemars(range(min = 1, max = 50))] u32);

impl Default for Limit {
    fn default() -> Self {
        Self(10)
    }
}

/// Search a customer's orders.
#[rig_tool(required())]
async fn search_orders(
    /// The customer's email address.
    customer_email: Option<String>,
    /// The order number.
    order_id: Option<OrderId>,
    /// Only orders in this state.
    status: Option<Status>,
    /// Most orders to return.
    limit: Limit,
) -> Result<Vec<Order>, OrderError> {
    orders::search(customer_email, order_id.map(|id| id.0), status, limit.0)
}

pub struct Rig(ToolSet);

impl Rig {
    pub fn new() -> Self {
        Self(ToolSet::from_tools(vec![SearchOrders]))
    }
}

impl Library for Rig {
    fn input_schema(&self) -> Value {
        self.0.tool_definitions().remove(0).parameters
    }

    fn call(&self, name: &str, arguments: &str, read: &mut dyn FnMut(Reply)) {
        let result = finish(self.0.execute(name, arguments, &mut ToolContext::default()));
        let text = result.output().render();
        read(if result.is_success() {
            Ok(&text)
        } else {
            Err(&text)
        });
    }
}
