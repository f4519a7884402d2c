//! `shop chat` as a user runs it, against a loopback endpoint.

mod approval;
mod failures;
pub(crate) mod harness;
mod recorded;
mod streaming;
