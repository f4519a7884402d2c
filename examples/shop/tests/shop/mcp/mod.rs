//! `shop mcp`, as MCP's own programs judge it.
#![cfg(unix)]

mod harness;
mod inspector;
mod python;
