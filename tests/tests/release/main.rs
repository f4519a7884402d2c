//! What a release must keep: its public API, and the ways in which a user can get it.

mod api;
mod outside;
mod support;
