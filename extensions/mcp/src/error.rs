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
    /// Calls outlasted the shutdown's timeout, and were cancelled. They may have had some effect.
    #[error("the shutdown cancelled unfinished calls of {tools:?}, which may have had some effect")]
    #[non_exhaustive]
    Unfinished {
        /// The tool of each call.
        tools: Vec<String>,
    },
    /// A setting's value cannot be used.
    #[error("the {setting} must be {expected}")]
    #[non_exhaustive]
    Setting {
        /// Which setting it is.
        setting: &'static str,
        /// What it takes.
        expected: &'static str,
    },
    /// The session on stdio did not open, or broke down.
    #[error("the MCP session failed")]
    #[non_exhaustive]
    Session {
        /// The cause.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}
