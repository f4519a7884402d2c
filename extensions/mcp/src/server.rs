use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tool_runtime::{Registry, ToolError};

use crate::auth::bearer::Bearer;
use crate::error::Error;
use crate::handle::ServerHandle;
use crate::protocol::handler::Handler;
use crate::request::Request;
use crate::transport::allowlist::Allowlist;
use crate::transport::limits::Limits;
use crate::transport::listening::{Connections, Listening};
use crate::transport::{http, stdio};

/// An MCP server for one registry.
///
/// Make it with [`new`](Self::new), or with [`per_request`](Self::per_request) if each user has their
/// own context. Then serve it with [`serve_stdio`](Self::serve_stdio), [`bind`](Self::bind) or
/// [`into_router`](Self::into_router). The [crate's page](crate) has a whole program.
///
/// ```
/// use tool_mcp::Server;
/// use tool_runtime::{Registry, tool, tools};
///
/// /// List the shelves in the library.
/// #[tool(read_only)]
/// fn shelves() -> Vec<String> {
///     vec!["Poetry".into(), "Maps".into()]
/// }
///
/// let server = Server::new(Registry::new(tools![shelves])?, ())
///     .name("library")
///     .version("1.0.0")
///     .instructions("List the shelves before you look for a book.")
///     .max_requests(100);
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
#[must_use = "a server does nothing until it is served"]
pub struct Server<C = ()> {
    handler: Handler<C>,
    limits: Limits,
    http: http::Settings,
}

impl<C: Send + Sync + 'static> Server<C> {
    /// Serves every client all of `registry`, with one context.
    pub fn new(registry: Registry<C>, context: C) -> Self {
        let context = Arc::new(context);
        let admit = move |registry, _| std::future::ready(Ok((registry, context.clone()))).boxed();
        Self::with_handler(Handler::new(registry, Box::new(admit)))
    }

    /// Serves each caller their own tools and context. `admit` runs for each request that lists or
    /// calls tools, and returns the registry or a view of it, with the context.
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
        let admit = move |registry, request| {
            admit(registry, request)
                .map(|admitted| admitted.map(|(view, context)| (view, Arc::new(context))))
                .boxed()
        };
        Self::with_handler(Handler::new(registry, Box::new(admit)))
    }

    fn with_handler(handler: Handler<C>) -> Self {
        Self {
            handler,
            limits: Limits::default(),
            http: http::Settings {
                allowed: Allowlist::loopback(),
                bearer: None,
                stateless: false,
                stream_lifetime: Duration::MAX,
            },
        }
    }

    /// A handle that replaces the registry or shuts the server down while it runs.
    ///
    /// Once one is taken, clients are told that the list of tools may change.
    pub fn handle(&self) -> ServerHandle<C> {
        self.handler.handle()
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
        self.http.allowed.add_host(host.into());
        self
    }

    /// Also answers pages of this `Origin`: exactly `https://app.example.com`, or
    /// `https://app.example.com:*` on any port. It adds no CORS headers.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.http.allowed.add_origin(&origin.into());
        self
    }

    /// Answers an HTTP request only if it has a good bearer token, and allows the resource's host.
    ///
    /// It has no effect on stdio, where the client is the one that started the process.
    pub fn bearer(mut self, bearer: Bearer) -> Self {
        self.http.allowed.add_host(bearer.host.clone());
        self.http.bearer = Some(bearer);
        self
    }

    /// Keeps no HTTP sessions, so that any replica can answer any request.
    ///
    /// Clients of 2026-07-28 never have one. Older clients then cannot be asked for approval or told
    /// of a new list, and cancel a call only by hanging up.
    pub fn stateless(mut self, stateless: bool) -> Self {
        self.http.stateless = stateless;
        self
    }

    /// How long calls may go on after a shutdown begins or stdin closes. The default is 25 seconds.
    pub fn shutdown_timeout(self, timeout: Duration) -> Self {
        self.handler.in_flight.set_shutdown_timeout(timeout);
        self
    }

    /// How many requests and streams may be open at once. More are refused unrun. The default is 10,000.
    pub fn max_requests(self, requests: usize) -> Self {
        self.handler.in_flight.set_max_requests(requests);
        self
    }

    /// The size of a client's largest message. The default is 4 MiB on HTTP, and 16 MiB on stdio.
    pub fn max_message_bytes(mut self, bytes: usize) -> Self {
        (self.limits.max_body_bytes, self.limits.max_line_bytes) = (bytes, bytes);
        self
    }

    /// On stdio, no more is read while over this much output waits for the client. The default is 16 MiB.
    pub fn max_unread_bytes(mut self, bytes: usize) -> Self {
        self.limits.max_unread_bytes = bytes;
        self
    }

    /// How many HTTP sessions with no open request or stream are kept. A new session closes those
    /// that have been idle longest. The default is 1,000.
    pub fn max_idle_sessions(mut self, sessions: usize) -> Self {
        self.limits.max_idle_sessions = sessions;
        self
    }

    /// How long an HTTP session with no open request or stream is kept. The default is 5 minutes.
    pub fn session_timeout(mut self, timeout: Duration) -> Self {
        self.limits.session_timeout = timeout;
        self
    }

    /// How long an HTTP request's body may take to arrive. The default is 30 seconds.
    ///
    /// A [`Listening`] also closes a connection on which no request's headers arrive in this time.
    pub fn read_timeout(mut self, timeout: Duration) -> Self {
        self.limits.set_read_timeout(timeout);
        self
    }

    /// Serves one client on the standard streams, until it closes them or the server is
    /// [shut down](ServerHandle::shutdown). Calls in flight may then finish.
    ///
    /// On Unix, whatever else the process writes to stdout meanwhile goes to stderr. Elsewhere,
    /// nothing else may write to stdout.
    ///
    /// ```no_run
    /// # async fn serve(registry: tool_runtime::Registry) -> Result<(), tool_mcp::Error> {
    /// tool_mcp::Server::new(registry, ()).serve_stdio().await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the streams fail, the session does not open or breaks down, or a call outlasts the
    /// [`shutdown_timeout`](Self::shutdown_timeout).
    pub async fn serve_stdio(self) -> Result<(), Error> {
        stdio::serve_stdio(self.handler, self.limits).await
    }

    /// Listens on `127.0.0.1`. Port 0 picks a free one.
    ///
    /// ```
    /// # /// List the shelves in the library.
    /// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
    /// let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
    /// assert!(listening.url().starts_with("http://127.0.0.1:"));
    /// assert!(listening.url().ends_with("/mcp"));
    /// tokio::spawn(listening.serve());
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the port cannot be bound.
    pub async fn bind(self, port: u16) -> Result<Listening, Error> {
        self.bind_address((Ipv4Addr::LOCALHOST, port).into()).await
    }

    /// Listens on any address. Other machines are answered only under an
    /// [allowed host](Self::allow_host).
    ///
    /// # Errors
    /// If the address cannot be bound.
    pub async fn bind_address(self, address: SocketAddr) -> Result<Listening, Error> {
        let connections = Connections {
            in_flight: Arc::clone(&self.handler.in_flight),
            read_timeout: self.limits.read_timeout(),
            router: http::router(self.handler, self.limits, self.http),
        };
        Listening::bind(address, connections).await
    }

    /// An axum 0.8 router that serves streamable HTTP at `/mcp`, to `merge` or `nest` in your own.
    ///
    /// axum's graceful shutdown waits for the clients' streams, which [`ServerHandle::shutdown`] ends.
    ///
    /// ```
    /// # /// List the shelves in the library.
    /// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
    /// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
    /// let server = tool_mcp::Server::new(registry, ()).allow_host("tools.example.com");
    /// // Clients connect to /api/mcp.
    /// let app = axum::Router::new().nest("/api", server.into_router());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    pub fn into_router(mut self) -> axum::Router {
        if !self.handler.has_handle() {
            // Nothing can tell this router of a shutdown, so its streams must end by themselves.
            self.http.stream_lifetime = self.handler.in_flight.shutdown_timeout();
        }
        http::router(self.handler, self.limits, self.http)
    }
}

impl<C> fmt::Debug for Server<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.handler.info.server_info.name)
            .field("limits", &self.limits)
            .field("http", &self.http)
            .finish_non_exhaustive()
    }
}
