//! A registry as routes of a server that is written with rmcp.

use std::fmt;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::handler::server::tool::{ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::{CallToolRequestParams, CallToolResponse, ErrorData};
use tool_runtime::{Registry, ToolError};

use super::handler::admitted;
use super::revision::Revision;
use super::{RequestContext, call, listing};

type Admit<S, C> =
    dyn Fn(&S, &RequestContext) -> BoxFuture<'static, Result<C, ToolError>> + Send + Sync;

/// Where a call's context comes from.
enum Context<S, C> {
    Server(fn(&S) -> &C),
    PerRequest(Box<Admit<S, C>>),
}

/// A registry's tools, to add to those of an rmcp server of type `S`.
///
/// Build the registry once, and clone it or the router for each connection: its default store holds
/// the approvals and run-once records.
///
/// ```
/// use rmcp::handler::server::tool::ToolRouter;
/// use tool_runtime::{Registry, tool, tools};
///
/// struct Library {
///     shelves: Vec<String>,
/// }
///
/// /// List the shelves in the library.
/// #[tool(read_only)]
/// fn shelves(#[context] library: &Library) -> Vec<String> {
///     library.shelves.clone()
/// }
///
/// let mut router = ToolRouter::<Library>::new();
/// router += tool_mcp::Routes::new(Registry::new(tools![shelves])?).into_router();
/// assert!(router.has_route("shelves"));
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
#[must_use = "routes do nothing until they are added to a router"]
pub struct Routes<S, C = S> {
    registry: Registry<C>,
    context: Context<S, C>,
    relies_on_client: bool,
}

impl<S: Send + Sync + 'static> Routes<S> {
    /// Routes whose context is the server itself.
    ///
    /// With `#[derive(ToolContext)]` on the server, a tool can ask for one of its fields.
    pub fn new(registry: Registry<S>) -> Self {
        Self {
            registry,
            context: Context::Server(|server| server),
            relies_on_client: false,
        }
    }
}

impl<S: Send + Sync + 'static, C: Send + Sync + 'static> Routes<S, C> {
    /// Routes that ask `admit` for each call's context. An error or a panic refuses the call.
    ///
    /// Every client is shown every tool, since rmcp's router has one list.
    ///
    /// ```
    /// # use axum::http::request::Parts;
    /// # use tool_runtime::{Registry, ToolError};
    /// # #[derive(Clone)] struct Database;
    /// # #[derive(Clone)] struct User;
    /// # struct Library { database: Database }
    /// # struct Visit { database: Database, user: User }
    /// # fn routes(registry: Registry<Visit>) -> tool_mcp::Routes<Library, Visit> {
    /// tool_mcp::Routes::per_request(registry, |library: &Library, request| {
    ///     let database = library.database.clone();
    ///     let http = request.extensions.get::<Parts>();
    ///     let user = http.and_then(|http| http.extensions.get::<User>()).cloned();
    ///     async move {
    ///         let user = user.ok_or_else(|| ToolError::forbidden("Nobody is signed in."))?;
    ///         Ok(Visit { database, user })
    ///     }
    /// })
    /// # }
    /// ```
    pub fn per_request<F, R>(registry: Registry<C>, admit: F) -> Self
    where
        F: Fn(&S, &rmcp::service::RequestContext<rmcp::RoleServer>) -> R + Send + Sync + 'static,
        R: Future<Output = Result<C, ToolError>> + Send + 'static,
    {
        Self {
            registry,
            context: Context::PerRequest(Box::new(move |server, rpc| admit(server, rpc).boxed())),
            relies_on_client: false,
        }
    }

    /// As [`Server::rely_on_client_prompts`](crate::Server::rely_on_client_prompts).
    pub fn rely_on_client_prompts(mut self, rely: bool) -> Self {
        self.relies_on_client = rely;
        self
    }

    /// A router with one route for each tool, to add to the server's own with `+`.
    ///
    /// Of two tools with one name, rmcp keeps that on the right of the `+`.
    pub fn into_router(self) -> ToolRouter<S> {
        // One list serves every revision. rmcp hides from an older client the schemas that it cannot take.
        let tools = listing::list(self.registry.declarations(), Revision::Stateless).tools;
        let routes = Arc::new(self);
        let mut router = ToolRouter::new();
        for tool in tools {
            let routes = Arc::clone(&routes);
            router.add_route(ToolRoute::new_dyn(tool, move |call| {
                Box::pin(Arc::clone(&routes).call(call))
            }));
        }
        router
    }

    async fn call(
        self: Arc<Self>,
        call: ToolCallContext<'_, S>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (server, rpc) = (call.service, call.request_context);
        let mut request = CallToolRequestParams::new(call.name);
        request.arguments = call.arguments;
        request.input_responses = call.input_responses;
        request.request_state = call.request_state;

        let (registry, relies) = (self.registry.clone(), self.relies_on_client);
        match &self.context {
            Context::Server(lend) => {
                call::handle(request, Ok((registry, lend(server))), &rpc, relies).await
            }
            Context::PerRequest(admit) => {
                let context = admitted(async { admit(server, &rpc).await }).await;
                let admission = context.map(|context| (registry, Arc::new(context)));
                call::handle(request, admission, &rpc, relies).await
            }
        }
    }
}

impl<S, C> fmt::Debug for Routes<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Routes")
            .field("registry", &self.registry)
            .finish_non_exhaustive()
    }
}
