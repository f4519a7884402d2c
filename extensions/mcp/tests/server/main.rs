//! A real server, and a client that shows each message as it was sent.

mod admission;
mod client;
mod confirmation;
mod failures;
mod http;
mod library;
mod parts;
mod published_schema;
mod results;
mod running;
#[cfg(unix)]
mod stdio;
