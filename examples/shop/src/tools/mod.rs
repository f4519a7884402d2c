mod changes;
mod customers;
mod orders;

use tool_runtime::{Tools, tools};

use crate::session::Session;

/// Every tool of the shop.
pub fn all_tools() -> Tools<Session> {
    tools![
        orders::search_orders,
        orders::fetch_order_archive,
        customers::search_customers,
        customers::get_customer,
        changes::cancel_order,
        changes::refund_order,
    ]
}
