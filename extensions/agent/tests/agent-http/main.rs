//! `Http` under an agent, against a loopback server.
#![cfg(feature = "http")]

mod apis;
mod failures;
mod harness;
mod keys;
mod loops;
mod mock;
mod settings;
