//! Serves a [`Registry`](tool_runtime::Registry) over the Model Context Protocol, on stdio or
//! streamable HTTP, in revisions 2025-11-25 and 2026-07-28. It runs under tokio.
//! With the feature `client`, a `Client` gives a registry the tools of any other server.
//!
//! ```no_run
//! use tool_runtime::{Registry, tool, tools};
//!
//! /// List the shelves in the library.
//! #[tool(read_only)]
//! fn shelves() -> Vec<String> {
//!     vec!["Poetry".into()]
//! }
//!
//! # async fn run() -> Result<(), Box<dyn std::error::Error>> {
//! let registry = Registry::new(tools![shelves])?;
//! tool_mcp::Server::new(registry, ()).serve_stdio().await?;
//! # Ok(())
//! # }
//! ```

mod auth;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod config;
mod error;
mod handle;
mod in_flight;
#[cfg(any(feature = "client", feature = "rmcp"))]
mod output;
mod protocol;
mod request;
mod server;
mod transport;

pub use auth::bearer::Bearer;
pub use auth::identity::{Identity, TokenError};
#[cfg(feature = "client")]
pub use client::{Answer, Client, ClientBuilder, ClientError, ClientErrorKind, LeftOut, Question};
#[cfg(feature = "client")]
pub use config::{error::ConfigError, file::Config, server::ConfiguredServer};
pub use error::Error;
pub use handle::ServerHandle;
#[cfg(feature = "rmcp")]
pub use output::into_output;
#[cfg(feature = "client")]
pub use protocol::relay::ask::ask_client;
#[cfg(feature = "rmcp")]
pub use protocol::routes::Routes;
pub use request::Request;
pub use server::Server;
pub use transport::listening::Listening;
