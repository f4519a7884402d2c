//! The rmcp `ServerHandler`: gets each request's view and context, then lists or calls tools.

use std::error::Error;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::ServerHandler;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use tool_runtime::ToolError;

use super::revision::Revision;
use super::{Admission, RequestContext, call, listing, protocol_error};
use crate::request::Request;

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

    async fn admit(&self, rpc: &mut RequestContext) -> Admission<C> {
        let http = rpc.extensions.remove().map(Box::new);
        admitted(async { (self.admit)(Request { http }).await }).await
    }
}

/// Runs the user's per-request closure, and logs a hidden cause.
pub(super) async fn admitted<T>(
    admit: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, ToolError> {
    // An uncaught panic would leave the client waiting for ever.
    AssertUnwindSafe(admit)
        .catch_unwind()
        .await
        .unwrap_or_else(|_| Err(ToolError::unknown("the per-request closure panicked")))
        .inspect_err(|error| {
            if let Some(cause) = error.source() {
                tracing::error!(cause, "a request was not admitted");
            }
        })
}

impl<C: Send + Sync + 'static> ServerHandler for Handler<C> {
    fn get_info(&self) -> ServerConfig {
        self.info.clone()
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        mut rpc: RequestContext,
    ) -> Result<ListToolsResult, ErrorData> {
        let (view, _) = self
            .admit(&mut rpc)
            .await
            .map_err(|error| protocol_error(&error))?;
        if page.is_some_and(|page| page.cursor.is_some()) {
            let message = "This server gives no cursors. List the tools without one.";
            return Err(ErrorData::invalid_params(message, None));
        }
        Ok(listing::list(view.declarations(), Revision::of(&rpc)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut rpc: RequestContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let admission = self.admit(&mut rpc).await;
        call::handle(request, admission, &rpc, self.relies_on_client).await
    }
}
