//! The application: some customers and their orders, in memory.

use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// Paid, not yet sent.
    Pending,
    Shipped,
    Cancelled,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Order {
    pub(crate) order_id: u32,
    pub(crate) email: &'static str,
    pub(crate) item: &'static str,
    pub(crate) status: Status,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Customer {
    pub(crate) name: &'static str,
    pub(crate) email: &'static str,
}

pub(crate) struct Shop {
    pub(crate) customers: Vec<Customer>,
    /// Oldest first.
    orders: Mutex<Vec<Order>>,
}

impl Shop {
    pub(crate) fn sample() -> Self {
        let (ada, grace) = ("ada@example.com", "grace@example.com");
        let customers = [("Ada Byron", ada), ("Grace Murray", grace)];
        let orders = [
            (101, ada, "Kettle", Status::Shipped),
            (102, grace, "Clock", Status::Shipped),
            (103, ada, "Teapot", Status::Pending),
        ];
        let orders = orders.map(|(order_id, email, item, status)| Order {
            order_id,
            email,
            item,
            status,
        });
        Self {
            customers: customers
                .map(|(name, email)| Customer { name, email })
                .into(),
            orders: Mutex::new(orders.into()),
        }
    }

    pub(crate) fn orders(&self) -> MutexGuard<'_, Vec<Order>> {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
