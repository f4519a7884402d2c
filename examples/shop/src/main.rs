//! One set of tools, served four ways.

mod chat;
mod endpoint;
mod story;
mod web;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use shop::{Db, Session};
use tool_mcp::Server;

/// A shop's support tools. With no command, plays a short story.
#[derive(Parser)]
struct Arguments {
    /// Keep the data, the page's chat, approvals and run-once records in this SQLite file, in place of memory
    #[arg(long, global = true, value_name = "FILE")]
    db: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the tools over MCP, on stdio
    Mcp {
        /// Serve streamable HTTP on this loopback port instead; 0 picks one
        #[arg(long, value_name = "PORT")]
        http: Option<u16>,
    },
    /// Serve a page with a chat, which also offers the tools to a browser's agent
    Web(web::Options),
    /// Talk to a model that can use the tools
    Chat(chat::Options),
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    // On stdio, stdout belongs to the protocol.
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing_subscriber::filter::LevelFilter::WARN)
        .init();
    let registry = shop::registry(arguments.db.as_deref()).await?;
    let db = Db::open(arguments.db.as_deref())?;
    let session = Session::new(db.clone(), "front-desk");
    match arguments.command {
        None => story::play(&registry, &session).await,
        Some(Command::Mcp { http }) => {
            let server = Server::new(registry, session)
                .name("shop")
                .version(env!("CARGO_PKG_VERSION"));
            let Some(port) = http else {
                return Ok(server.serve_stdio().await?);
            };
            let listening = server.bind(port).await?;
            eprintln!("listening on {}", listening.url());
            listening.serve().await?;
        }
        Some(Command::Web(options)) => web::serve(registry, session, db, options).await?,
        Some(Command::Chat(options)) => chat::run(registry, session, options).await?,
    }
    Ok(())
}
