//! The transports: stdio and streamable HTTP.

pub(crate) mod allowlist;
pub(crate) mod http;
#[cfg(unix)]
mod redirect;
pub(crate) mod stdio;
