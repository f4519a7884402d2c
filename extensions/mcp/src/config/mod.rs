//! The files in which Claude, Cursor and VS Code list their MCP servers.

mod document;
mod entry;
mod env_file;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod server;
mod text;
mod transport;
mod variables;
