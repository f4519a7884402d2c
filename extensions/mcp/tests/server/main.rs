//! A real server, and a client that shows each message as it was sent.

mod admission;
mod client;
mod confirmation;
mod failures;
mod http;
mod library;
#[cfg(feature = "rmcp")]
mod output;
mod parts;
mod published_schema;
#[cfg(feature = "client")]
mod relay;
mod results;
#[cfg(feature = "rmcp")]
mod routes;
mod running;
#[cfg(unix)]
mod stdio;
