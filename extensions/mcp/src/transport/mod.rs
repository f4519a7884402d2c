//! The transports: stdio and streamable HTTP.

pub(crate) mod allowlist;
pub(crate) mod http;
pub(crate) mod limits;
mod lines;
pub(crate) mod listening;
mod message;
#[cfg(unix)]
mod redirect;
mod sessions;
pub(crate) mod stdio;
