//! What all of a server's connections share: gets each request's view and context, then lists or calls tools.

use std::error::Error;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::request::Parts;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use serde_json::json;
use tokio::sync::watch;
use tool_runtime::{Registry, ToolError};

use super::received::{Received, sent_arguments};
use super::revision::Revision;
use super::{Admission, RequestContext, listing, param_headers, protocol_error};
use crate::handle::ServerHandle;
use crate::in_flight::InFlight;
use crate::request::Request;

type Admit<C> = dyn Fn(Registry<C>, Request) -> BoxFuture<'static, Admission<C>> + Send + Sync;

pub(crate) struct Handler<C> {
    admit: Box<Admit<C>>,
    pub(super) registry: watch::Sender<Registry<C>>,
    has_handle: AtomicBool,
    pub(crate) in_flight: Arc<InFlight>,
    pub(crate) info: ServerConfig,
    pub(crate) relies_on_client: bool,
    #[cfg(feature = "client")]
    relay: super::relay::calls::Calls,
}

impl<C: Send + Sync + 'static> Handler<C> {
    pub(crate) fn new(registry: Registry<C>, admit: Box<Admit<C>>) -> Self {
        let name = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        Self {
            admit,
            registry: watch::Sender::new(registry),
            has_handle: AtomicBool::new(false),
            in_flight: Arc::new(InFlight::new()),
            info: ServerConfig::new(capabilities).with_server_info(name),
            relies_on_client: false,
            #[cfg(feature = "client")]
            relay: Default::default(),
        }
    }

    pub(crate) fn handle(&self) -> ServerHandle<C> {
        self.has_handle.store(true, Ordering::Relaxed);
        ServerHandle {
            registry: self.registry.clone(),
            in_flight: Arc::clone(&self.in_flight),
        }
    }

    /// Whether anyone can replace the registry, or begin a shutdown.
    pub(crate) fn has_handle(&self) -> bool {
        self.has_handle.load(Ordering::Relaxed)
    }

    async fn admit(&self, http: Option<Parts>) -> Admission<C> {
        let registry = self.registry.borrow().clone();
        let http = http.map(Box::new);
        admitted(async { (self.admit)(registry, Request { http }).await }).await
    }

    pub(super) async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        mut rpc: RequestContext,
    ) -> Result<ListToolsResult, ErrorData> {
        let (view, _) = self
            .admit(rpc.extensions.remove())
            .await
            .map_err(|error| protocol_error(&error))?;
        if page.is_some_and(|page| page.cursor.is_some()) {
            let message = "This server gives no cursors. List the tools without one.";
            return Err(ErrorData::invalid_params(message, None));
        }
        Ok(listing::list(view.declarations(), Revision::of(&rpc)))
    }

    pub(super) async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut rpc: RequestContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut http = rpc.extensions.remove::<Parts>();
        // The user's closure may keep the HTTP request, but must not keep its permit.
        if let Some(received) = http.as_mut().and_then(|http| http.extensions.remove()) {
            rpc.extensions.insert::<Received>(received);
        }
        let tool = request.name.to_string();
        let call = self.admit_and_call(request, http, &rpc);
        match rpc.extensions.get::<Received>() {
            Some(received) => received.permit.run(tool, rpc.ct.clone(), call).await,
            None => call.await,
        }
    }

    async fn admit_and_call(
        &self,
        request: CallToolRequestParams,
        http: Option<Parts>,
        rpc: &RequestContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let headers = (http.as_ref())
            .filter(|_| Revision::of(rpc) >= Revision::Stateless)
            .map(|http| param_headers::of(&http.headers));
        #[cfg(feature = "client")]
        let subject = http.as_ref().and_then(|http| http.extensions.get());
        #[cfg(feature = "client")]
        let subject = subject.map(|crate::auth::identity::Subject(name)| name.clone());
        let admission = self.admit(http).await;
        if let (Some(headers), Ok((view, _))) = (headers, &admission) {
            let arguments = sent_arguments(rpc).unwrap_or_else(|| json!(request.arguments).into());
            param_headers::check(&headers, view, &request.name, &arguments)?;
        }
        #[cfg(feature = "client")]
        return self
            .relay
            .handle(request, admission, subject, rpc, self.relies_on_client)
            .await;
        #[cfg(not(feature = "client"))]
        super::call::handle(request, admission, rpc, self.relies_on_client).await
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
