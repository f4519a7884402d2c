//! Calls a second, p99 and memory of an MCP server beside a plain rmcp one, and what
//! `toolcheck serve` adds to a call. The program runs itself again as each server.

mod http;
mod message;
mod ours;
mod plain;
mod process;
mod proxy;
mod statistics;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => http::run().and_then(|()| proxy::run()),
        ["http"] => http::run(),
        ["serve"] => proxy::run(),
        ["as", "tool-mcp"] => process::serve(ours::serve_http()),
        ["as", "rmcp"] => process::serve(plain::serve_http()),
        ["as", "rmcp-stdio"] => tokio::runtime::Runtime::new()?.block_on(plain::serve_stdio()),
        _ => bail!("give `http` or `serve`, or nothing for both"),
    }
}
