use std::fmt;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tool_runtime::{CallInfo, Declaration, Output, Tool, ToolError, Tools};

use super::call::Call;
use super::error::{ClientError, ClientErrorKind};
use super::lock::lock;
use super::result;
use super::selection::{LeftOut, Selection};
use super::session::Session;
use super::transport::failure::Failure;

/// A client of one MCP server, whose tools it gives to a registry. It runs under tokio.
///
/// A server that died is started again for the next call. A child ends on [`close`](Self::close), or
/// once the client, its clones and its tools are all dropped.
///
/// [The client's page](crate::manual::client) covers trust, failures and limits.
///
/// ```
/// use tool_mcp::Client;
/// use tool_runtime::Registry;
///
/// # /// List the shelves in the library.
/// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
/// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
/// # let url = listening.url().to_owned();
/// # tokio::spawn(listening.serve());
/// // The server at `url` has one tool, `shelves`.
/// let library = Client::connect(url).await?;
/// let registry = Registry::new(library.tools().await?)?;
/// assert_eq!(registry.call(&(), "shelves", "{}").await.text(), "Poetry, Maps");
/// library.close().await;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Client {
    session: Arc<Session>,
    selection: Selection,
    warning: Option<String>,
    left_out: Arc<Mutex<Vec<LeftOut>>>,
}

impl Client {
    pub(super) fn new(session: Session, warning: Option<String>) -> Self {
        warning
            .iter()
            .for_each(|warning| tracing::warn!("{warning}"));
        Self {
            session: Arc::new(session),
            selection: Selection::default(),
            warning,
            left_out: Arc::default(),
        }
    }

    /// Believes what the server says of a tool's effect. Otherwise every tool counts as destructive.
    ///
    /// ```
    /// # use tool_runtime::Registry;
    /// # /// List the shelves in the library.
    /// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
    /// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
    /// # let url = listening.url().to_owned();
    /// # tokio::spawn(listening.serve());
    /// # let client = tool_mcp::Client::connect(url).await?;
    /// let wary = Registry::<()>::new(client.tools().await?)?;
    /// assert!(!wary.declarations()[0].is_read_only());
    ///
    /// let trusting = Registry::<()>::new(client.trust_hints(true).tools().await?)?;
    /// assert!(trusting.declarations()[0].is_read_only());
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn trust_hints(mut self, trust: bool) -> Self {
        self.selection.trust_hints = trust;
        self
    }

    /// Offers only the tools that the server still declares exactly as in `saved`, a copy of its
    /// [`list`](Self::list). They are compared again after a restart, or a notice that they changed.
    ///
    /// ```
    /// # use tool_runtime::Declaration;
    /// # /// List the shelves in the library.
    /// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
    /// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
    /// # let url = listening.url().to_owned();
    /// # tokio::spawn(listening.serve());
    /// # let client = tool_mcp::Client::connect(url).await?;
    /// let mut saved: Vec<Declaration> = serde_json::from_value(client.list().await?.into())?;
    /// saved[0].set_description("What the server said when it was reviewed.");
    ///
    /// let client = client.pin(saved);
    /// let tools = client.tools::<()>().await?;
    /// assert!(client.left_out()[0].reason().contains("differs from the pinned list"));
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn pin(mut self, saved: impl IntoIterator<Item = Declaration>) -> Self {
        self.selection.pinned = Some(saved.into_iter().collect());
        self
    }

    /// As [`Tools::prefix`], but a name that becomes too long is left out, and does not fail the build.
    #[must_use]
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.selection.prefix = prefix.into();
        self
    }

    /// The server's tools as they are now. Any that cannot be registered is logged, and is in
    /// [`left_out`](Self::left_out).
    ///
    /// ```
    /// # use tool_runtime::Registry;
    /// # /// List the shelves in the library.
    /// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
    /// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
    /// # let url = listening.url().to_owned();
    /// # tokio::spawn(listening.serve());
    /// # let client = tool_mcp::Client::connect(url).await?;
    /// let client = client.prefix("library_");
    /// let registry = Registry::<()>::new(client.tools().await?)?;
    /// assert_eq!(registry.declarations()[0].name(), "library_shelves");
    /// assert!(client.left_out().is_empty());
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the list cannot be read.
    pub async fn tools<C: Clone>(&self) -> Result<Tools<C>, ClientError> {
        let (usable, left_out) = self.selection.apply(self.list().await?);
        left_out.iter().for_each(|tool| tracing::warn!("{tool}"));
        *lock(&self.left_out) = left_out;
        let tool = |(listed, declaration): (Value, Declaration)| {
            let remote = Arc::new(RemoteTool {
                session: Arc::clone(&self.session),
                name: declaration.name().to_owned(),
                listed,
                is_pinned: self.selection.pinned.is_some(),
                is_safe_to_repeat: declaration.is_idempotent(),
            });
            Tool::dynamic_output(declaration, move |_, arguments, info| {
                let remote = Arc::clone(&remote);
                async move { remote.call(&arguments, &info).await }
            })
        };
        let tools: Tools<C> = usable.into_iter().map(tool).collect();
        Ok(tools.prefix(&self.selection.prefix))
    }

    /// What the last [`tools`](Self::tools) left out.
    pub fn left_out(&self) -> Vec<LeftOut> {
        lock(&self.left_out).clone()
    }

    /// Every page of the server's tools as it wrote them, malformed or not.
    ///
    /// # Errors
    /// If the server fails, refuses, or passes a limit.
    pub async fn list(&self) -> Result<Vec<Value>, ClientError> {
        let session = &*self.session;
        let list = |connection: Arc<_>| async move { session.list(&connection).await };
        session.with_connection(list).await
    }

    /// Calls a tool by the server's name for it, with no check, pin or cap, and gives the result as
    /// the server wrote it, but for secrets in an error. Dropping the future cancels the call.
    ///
    /// ```
    /// # /// List the shelves in the library.
    /// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
    /// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
    /// # let url = listening.url().to_owned();
    /// # tokio::spawn(listening.serve());
    /// # let client = tool_mcp::Client::connect(url).await?;
    /// assert_eq!(client.list().await?[0]["name"], "shelves");
    /// let result = client.call("shelves", &serde_json::json!({})).await?;
    /// assert_eq!(result["content"][0]["text"], "Poetry, Maps");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If there is no result. A tool's own failure is a result with `isError`.
    pub async fn call(&self, name: &str, arguments: &Value) -> Result<Value, ClientError> {
        let listed = self.session.listed(name).unwrap_or_default();
        let call = &Call {
            name,
            arguments,
            declared: &listed,
            info: None,
        };
        let run = |connection: Arc<_>| async move { call.run(&connection).await };
        let mut answer = self.session.with_connection(run).await?;
        result::redact_error(&mut answer, &self.session.settings.secrets);
        Ok(answer)
    }

    /// The revision of MCP in use, such as `2026-07-28`.
    pub fn protocol_version(&self) -> String {
        self.session.latest().version.clone()
    }

    /// Says so if the older revision is in use only because the server was slow to answer for the newer.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The last ten lines that a child wrote outside the protocol, made safe to print. Each is
    /// indented after a line break, so that they can follow a sentence.
    pub fn last_lines(&self) -> String {
        self.session.latest().transport.tail.quote()
    }

    /// Ends the child or the session, and waits for that. Later calls fail as unavailable.
    pub async fn close(&self) {
        self.session.close().await;
    }
}

// The command and the headers may hold secrets.
impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("protocol_version", &self.protocol_version())
            .finish_non_exhaustive()
    }
}

struct RemoteTool {
    session: Arc<Session>,
    name: String,
    listed: Value,
    is_pinned: bool,
    is_safe_to_repeat: bool,
}

impl RemoteTool {
    async fn call(&self, arguments: &Value, info: &CallInfo) -> Result<Output, ToolError> {
        let session = &*self.session;
        let call = &Call {
            name: &self.name,
            arguments,
            declared: &self.listed,
            info: Some(info),
        };
        let run = |connection: Arc<_>| async move {
            if self.is_pinned {
                if !session.is_list_current(&connection) {
                    session.list(&connection).await.map_err(not_sent)?;
                }
                if session.listed(&self.name).as_deref() != Some(&self.listed) {
                    return Ok(None);
                }
            }
            call.run(&connection).await.map(Some)
        };
        match session.with_connection(run).await {
            Ok(Some(answer)) => result::output(answer, &session.settings.secrets),
            Ok(None) => Err(result::changed()),
            Err(error) => Err(result::failure(error, self.is_safe_to_repeat)),
        }
    }
}

/// However the list before a call fails, the call itself was not sent.
fn not_sent(failure: Failure) -> Failure {
    match failure {
        Failure::Final(error) => error.with_kind(ClientErrorKind::Unavailable).into(),
        stale => stale,
    }
}
