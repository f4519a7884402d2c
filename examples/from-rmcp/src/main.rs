//! A notebook served with rmcp on stdio, halfway through its move.
//!
//! `server.rs` is the rmcp server, with its prompt, its resource and the tools that have not moved.
//! `moved.rs` has those that have. One `+` in `Notebook::new` joins them.

mod moved;
mod notes;
mod server;

use rmcp::ServiceExt;

use crate::server::Notebook;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let notebook = Notebook::new()?;
    eprintln!("serving MCP on stdio");
    let running = notebook.serve(rmcp::transport::stdio()).await?;
    running.waiting().await?;
    Ok(())
}
