//! The client, against our own server, scripted ones that misbehave, and the official ones.
#![cfg(all(feature = "client", unix))]

mod child;
mod http;
mod listing;
mod official;
mod own;
mod scripted;
mod support;
