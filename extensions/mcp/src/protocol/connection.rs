//! The rmcp `ServerHandler` of one session, or of one request where there are no sessions.

use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, InitializeRequestParams, InitializeResult,
    ListToolsResult, PaginatedRequestParams, ServerConfig, SubscriptionFilter, ToolsCapability,
};
use rmcp::service::SubscriptionContext;
use rmcp::{Peer, RoleServer, ServerHandler};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};
use tool_runtime::Registry;

use super::RequestContext;
use super::handler::Handler;

pub(crate) struct Connection<C> {
    handler: Arc<Handler<C>>,
    /// Whether a session can follow `initialize`.
    has_sessions: bool,
    /// Subscribed from the start, so that no change slips in before a client is known to listen.
    changes: watch::Receiver<Registry<C>>,
    /// Ends the task that sends a session its notices.
    notices: OnceLock<DropGuard>,
}

impl<C: Send + Sync + 'static> Connection<C> {
    pub(crate) fn new(handler: Arc<Handler<C>>, has_sessions: bool) -> Self {
        Self {
            changes: handler.registry.subscribe(),
            handler,
            has_sessions,
            notices: OnceLock::new(),
        }
    }

    fn start_notices(&self, peer: Peer<RoleServer>) -> DropGuard {
        let mut changes = self.changes.clone();
        changes.mark_unchanged();
        let ended = CancellationToken::new();
        tokio::spawn(ended.clone().run_until_cancelled_owned(async move {
            while changes.changed().await.is_ok() && peer.notify_tool_list_changed().await.is_ok() {
            }
        }));
        ended.drop_guard()
    }
}

impl<C: Send + Sync + 'static> ServerHandler for Connection<C> {
    fn get_info(&self) -> ServerConfig {
        let mut info = self.handler.info.clone();
        let tools = info.capabilities.tools.get_or_insert_default();
        tools.list_changed = self.handler.has_handle().then_some(true);
        info
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        rpc: RequestContext,
    ) -> Result<InitializeResult, ErrorData> {
        let mut info = self.negotiate_initialize(&request)?;
        rpc.peer.set_peer_info(request);
        if self.has_sessions && self.handler.has_handle() {
            self.notices.get_or_init(|| self.start_notices(rpc.peer));
        } else {
            info.capabilities.tools = Some(ToolsCapability::default());
        }
        Ok(info)
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        // rmcp narrows it to what the capabilities promise.
        self.handler.has_handle().then(|| requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.changes.clone();
        let wanted = subscription.accepted().tools_list_changed == Some(true);
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                () = self.handler.in_flight.draining.cancelled() => return Ok(()),
                Ok(()) = changes.changed(), if wanted => {}
            }
            if let Err(error) = subscription.sink().notify_tool_list_changed().await {
                tracing::debug!(%error, "a change of tools was not delivered");
            }
        }
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        rpc: RequestContext,
    ) -> Result<ListToolsResult, ErrorData> {
        self.handler.list_tools(page, rpc).await
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        rpc: RequestContext,
    ) -> Result<CallToolResponse, ErrorData> {
        self.handler.call_tool(request, rpc).await
    }
}
