//! How messages come and go.

mod allowed;
#[cfg(unix)]
mod divert;
mod http;
mod stdio;

pub(crate) use allowed::Allowed;
pub use http::Listening;
pub(crate) use http::router;
pub(crate) use stdio::serve_stdio;
