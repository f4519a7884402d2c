use std::fmt;
use std::sync::Arc;

use futures_util::FutureExt;
use tool_runtime::{Registry, ToolError};

use crate::error::Error;
use crate::protocol::handler::Handler;
use crate::request::Request;
use crate::transport::allowlist::Allowlist;
use crate::transport::http::{Listening, router};
use crate::transport::stdio;

/// An MCP server for one registry.
#[must_use = "a server does nothing until it is served"]
pub struct Server<C = ()> {
    handler: Handler<C>,
    allowed: Allowlist,
}

impl<C: Send + Sync + 'static> Server<C> {
    /// Serves every client all of `registry`, with one context.
    pub fn new(registry: Registry<C>, context: C) -> Self {
        let context = Arc::new(context);
        Self::with_handler(Handler::new(move |_| {
            std::future::ready(Ok((registry.clone(), context.clone()))).boxed()
        }))
    }

    /// Asks `admit` for the view and the context, on each request that lists or calls tools.
    ///
    /// A tool outside the view is not listed, run or suggested. An error or a panic refuses the request.
    ///
    /// ```
    /// # use tool_runtime::{Registry, ToolError};
    /// # struct User { is_admin: bool }
    /// # async fn sign_in(_: &str) -> Result<User, ToolError> { Ok(User { is_admin: false }) }
    /// # fn serve(registry: Registry<User>) -> tool_mcp::Server<User> {
    /// tool_mcp::Server::per_request(registry, |registry, request| async move {
    ///     let key = request.header("authorization");
    ///     let user = sign_in(key.ok_or_else(|| ToolError::forbidden("Nobody is signed in."))?).await?;
    ///     Ok((if user.is_admin { registry } else { registry.read_only() }, user))
    /// })
    /// # }
    /// ```
    pub fn per_request<F, R>(registry: Registry<C>, admit: F) -> Self
    where
        F: Fn(Registry<C>, Request) -> R + Send + Sync + 'static,
        R: Future<Output = Result<(Registry<C>, C), ToolError>> + Send + 'static,
    {
        Self::with_handler(Handler::new(move |request| {
            admit(registry.clone(), request)
                .map(|admitted| admitted.map(|(view, context)| (view, Arc::new(context))))
                .boxed()
        }))
    }

    fn with_handler(handler: Handler<C>) -> Self {
        let allowed = Allowlist::loopback();
        Self { handler, allowed }
    }

    /// What the server calls itself. The default is this crate's name.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.handler.info.server_info.name = name.into();
        self
    }

    /// The version that the server gives. The default is this crate's.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.handler.info.server_info.version = version.into();
        self
    }

    /// Advice on the tools as a whole, which a client may give to its model.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.handler.info.instructions = Some(instructions.into());
        self
    }

    /// Takes a call as approved when its client cannot ask the user for approval.
    ///
    /// Use it only if every such client asks before it calls a tool that writes: the server cannot
    /// tell. A client that can ask is still made to. A read-only tool that needs approval is still
    /// refused, as clients run those unasked.
    pub fn rely_on_client_prompts(mut self, rely: bool) -> Self {
        self.handler.relies_on_client = rely;
        self
    }

    /// Also answers requests for this `Host`: `tools.example.com` on any port, or `tools.example.com:8443`.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.allowed.add_host(host.into());
        self
    }

    /// Also answers pages of this `Origin`: exactly `https://app.example.com`, or
    /// `https://app.example.com:*` on any port. It adds no CORS headers.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.allowed.add_origin(&origin.into());
        self
    }

    /// Serves one client on the standard streams, until it closes them.
    ///
    /// On Unix, whatever else the process writes to stdout meanwhile goes to stderr. Elsewhere,
    /// nothing else may write to stdout.
    ///
    /// # Errors
    /// If the streams fail, or the session does not open or breaks down.
    pub async fn serve_stdio(self) -> Result<(), Error> {
        stdio::serve_stdio(self.handler).await
    }

    /// Listens on `127.0.0.1`. Port 0 picks a free one. For another address, serve
    /// [`into_router`](Self::into_router) yourself.
    ///
    /// # Errors
    /// If the port cannot be bound.
    pub async fn bind(self, port: u16) -> Result<Listening, Error> {
        Listening::bind(port, self.into_router()).await
    }

    /// An axum 0.8 router that serves streamable HTTP at `/mcp`, to `merge` or `nest` in your own.
    pub fn into_router(self) -> axum::Router {
        router(self.handler, self.allowed)
    }
}

impl<C> fmt::Debug for Server<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.handler.info.server_info.name)
            .field("allowed", &self.allowed)
            .finish_non_exhaustive()
    }
}
