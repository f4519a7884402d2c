//! rmcp's macros and defaults. Its router is built once, and Nagle's algorithm is off, as in tool-mcp.

use std::sync::Arc;

use anyhow::Result;
use axum::serve::ListenerExt;
use rmcp::handler::server::tool::ToolRouter;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use tokio::net::TcpListener;

use super::message::{Search, Status};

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
    #[schemars(range(min = 1, max = 50))]
    limit: Option<u32>,
}

struct Orders {
    router: ToolRouter<Self>,
}

#[tool_router]
impl Orders {
    fn new() -> Self {
        let router = Self::tool_router();
        Self { router }
    }

    /// Search a customer's orders.
    #[tool]
    async fn search_orders(&self, Parameters(arguments): Parameters<Arguments>) -> Json<Search> {
        Json(Search {
            customer_email: arguments.customer_email,
            limit: arguments.limit.unwrap_or(10),
            order_id: arguments.order_id,
            status: arguments.status,
        })
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Orders {}

pub(crate) async fn serve_http() -> Result<()> {
    let orders = Arc::new(Orders::new());
    let service = StreamableHttpService::new(
        move || Ok(Arc::clone(&orders)),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}/mcp", listener.local_addr()?);
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let router = axum::Router::new().route_service("/mcp", service);
    Ok(axum::serve(listener, router).await?)
}

pub(crate) async fn serve_stdio() -> Result<()> {
    let session = Orders::new().serve(rmcp::transport::stdio()).await?;
    session.waiting().await?;
    Ok(())
}
