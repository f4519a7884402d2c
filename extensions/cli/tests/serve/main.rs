//! `toolcheck serve`, as the real binary between a client and live servers.
#![cfg(unix)]

mod config;
mod guards;
mod notebook;
mod python;
mod questions;
mod stdio;
