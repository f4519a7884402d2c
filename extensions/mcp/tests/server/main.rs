//! A real server, and a client that shows each message as it was sent.

mod admission;
mod bearer;
mod bindery;
mod client;
mod confirmation;
mod conformance;
mod failures;
mod http;
mod library;
mod limits;
mod messages;
#[cfg(feature = "rmcp")]
mod output;
mod param_headers;
mod parts;
mod published_schema;
#[cfg(feature = "client")]
mod relay;
mod replacing;
mod replicas;
mod results;
#[cfg(feature = "rmcp")]
mod routes;
mod running;
mod shutdown;
#[cfg(unix)]
mod stdio;
