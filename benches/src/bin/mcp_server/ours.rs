//! tool-mcp, with every default.

use anyhow::Result;
use tool_mcp::Server;
use tool_runtime::{Registry, tool, tools};

use super::message::{Search, Status};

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
) -> Search {
    Search {
        customer_email,
        limit,
        order_id,
        status,
    }
}

pub(crate) async fn serve_http() -> Result<()> {
    let server = Server::new(Registry::new(tools![search_orders])?, ());
    let listening = server.bind(0).await?;
    println!("{}", listening.url());
    Ok(listening.serve().await?)
}
