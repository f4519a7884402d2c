// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod auth;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod config;
mod error;
mod handle;
mod in_flight;
#[cfg(not(doctest))]
pub mod manual;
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
