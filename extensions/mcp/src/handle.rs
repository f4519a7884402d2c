use std::fmt;
use std::sync::Arc;

use tokio::sync::watch;
use tool_runtime::Registry;

use crate::error::Error;
use crate::in_flight::InFlight;

/// Changes or stops a running [`Server`](crate::Server). Its clones act on the same server.
///
/// ```
/// # /// List the shelves in the library.
/// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
/// let server = tool_mcp::Server::new(registry.clone(), ());
/// let handle = server.handle();
/// let serving = tokio::spawn(server.bind(0).await?.serve());
///
/// // From now on, clients get only the tools that read.
/// handle.replace(registry.read_only());
///
/// handle.shutdown().await?;
/// assert!(serving.await?.is_ok());
/// # Ok(()) }
/// ```
pub struct ServerHandle<C = ()> {
    pub(crate) registry: watch::Sender<Registry<C>>,
    pub(crate) in_flight: Arc<InFlight>,
}

impl<C> ServerHandle<C> {
    /// Serves `registry` from the next request on, and tells the clients that the list has changed.
    ///
    /// A call that has begun ends on the old registry. Give both the same store, or the approvals
    /// and run-once records of the old one are lost.
    pub fn replace(&self, registry: Registry<C>) {
        self.registry.send_replace(registry);
    }

    /// Refuses new requests, lets the calls in flight finish, and ends the clients' streams.
    ///
    /// `serve_stdio` and `Listening::serve` then return. For a router of your own, await this in
    /// axum's `with_graceful_shutdown`.
    ///
    /// # Errors
    /// [`Error::Unfinished`], if a call outlasts the
    /// [`shutdown_timeout`](crate::Server::shutdown_timeout) and is cancelled.
    pub async fn shutdown(&self) -> Result<(), Error> {
        self.in_flight.drain().await
    }
}

impl<C> Clone for ServerHandle<C> {
    fn clone(&self) -> Self {
        Self {
            registry: self.registry.clone(),
            in_flight: Arc::clone(&self.in_flight),
        }
    }
}

impl<C> fmt::Debug for ServerHandle<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerHandle").finish_non_exhaustive()
    }
}
