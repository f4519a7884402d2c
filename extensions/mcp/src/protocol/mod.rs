//! Answers MCP's requests from a registry, whatever the transport.

mod call;
mod confirm;
mod listing;
mod result;
mod revision;
mod run;
mod schema;

use std::error::Error;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::{RoleServer, ServerHandler};
use serde_json::json;
use tool_runtime::{ErrorKind, Registry, ToolError};

use crate::Request;
use revision::Revision;

/// One request of the client's, and the way back to it.
type Exchange = rmcp::service::RequestContext<RoleServer>;
/// The view and the context of one request, or why it has none.
type Admission<C> = Result<(Registry<C>, Arc<C>), ToolError>;

pub(crate) struct Handler<C> {
    admit: Box<dyn Fn(Request) -> BoxFuture<'static, Admission<C>> + Send + Sync>,
    pub(crate) info: ServerConfig,
    pub(crate) relies_on_client: bool,
}

impl<C> Handler<C> {
    pub(crate) fn new(
        admit: impl Fn(Request) -> BoxFuture<'static, Admission<C>> + Send + Sync + 'static,
    ) -> Self {
        let name = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        Self {
            admit: Box::new(admit),
            info: ServerConfig::new(capabilities).with_server_info(name),
            relies_on_client: false,
        }
    }

    async fn admit(&self, exchange: &mut Exchange) -> Admission<C> {
        let request = Request::new(exchange.extensions.remove());
        // Uncaught, a panic would leave the client waiting for ever.
        AssertUnwindSafe(async { (self.admit)(request).await })
            .catch_unwind()
            .await
            .unwrap_or_else(|_| Err(ToolError::unknown("the per-request closure panicked")))
            .inspect_err(|error| {
                if let Some(cause) = error.source() {
                    tracing::error!(cause, "a request was not admitted");
                }
            })
    }
}

impl<C: Send + Sync + 'static> ServerHandler for Handler<C> {
    fn get_info(&self) -> ServerConfig {
        self.info.clone()
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        mut exchange: Exchange,
    ) -> Result<ListToolsResult, ErrorData> {
        let (view, _) = self
            .admit(&mut exchange)
            .await
            .map_err(|error| protocol_error(&error))?;
        if page.is_some_and(|page| page.cursor.is_some()) {
            let message = "This server gives no cursors. List the tools without one.";
            return Err(ErrorData::invalid_params(message, None));
        }
        Ok(listing::list(view.declarations(), Revision::of(&exchange)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut exchange: Exchange,
    ) -> Result<CallToolResponse, ErrorData> {
        let admission = self.admit(&mut exchange).await;
        call::answer(request, admission, &exchange, self.relies_on_client).await
    }
}

/// For the few failures that no tool result can carry.
fn protocol_error(error: &ToolError) -> ErrorData {
    let build = match error.kind() {
        ErrorKind::UnknownTool | ErrorKind::InvalidArguments => ErrorData::invalid_params,
        ErrorKind::Forbidden | ErrorKind::NotFound => ErrorData::invalid_request,
        _ => ErrorData::internal_error,
    };
    build(error.to_string(), Some(json!(error)))
}
