//! Carries messages to a server, and its messages to the router.

pub(super) mod endpoint;
pub(super) mod failure;
mod headers;
mod http;
mod process;
mod stdio;
pub(super) mod target;
