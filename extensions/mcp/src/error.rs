use std::io;
use std::net::SocketAddr;

/// Why a server could not start, or had to stop. A failed call is never one: the client is told.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The port is taken, or this process may not bind it.
    #[error("cannot listen on {address}")]
    #[non_exhaustive]
    Bind {
        /// The address that was asked for.
        address: SocketAddr,
        /// The operating system's error.
        source: io::Error,
    },
    /// The standard streams or the listener failed.
    #[error("the MCP transport failed")]
    #[non_exhaustive]
    Io {
        /// The operating system's error.
        source: io::Error,
    },
    /// The session on stdio did not open, or broke down.
    #[error("the MCP session failed")]
    #[non_exhaustive]
    Session {
        /// The cause.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}
