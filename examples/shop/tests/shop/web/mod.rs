//! `shop web`, as a browser uses it.

mod chat;
mod other_sites;
mod webmcp;
