//! `shop chat` as a user runs it, against a loopback endpoint.

mod approval;
mod failures;
mod harness;
mod recorded;
mod streaming;
