//! One set of tools, served four ways.

mod chat;
mod story;
mod web;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use shop::{Db, Session};
use tool_mcp::Server;

/// A shop's support tools. With no command, plays a short story.
#[derive(Parser)]
struct Arguments {
    /// Keep the data, approvals and run-once records in this SQLite file, in place of memory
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
    /// Serve a page that offers the tools to a browser's agent
    Web {
        /// The loopback port; 0 picks one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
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
    let session = Session::new(Db::open(arguments.db.as_deref())?, "front-desk");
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
        Some(Command::Web { port }) => web::serve(registry, session, port).await?,
        Some(Command::Chat(options)) => {
            // ring lacks post-quantum key exchange, but the alternative takes minutes to compile.
            #[allow(deprecated)]
            let _ = rustls::crypto::ring::default_provider().install_default();
            chat::run(registry, session, options).await?;
        }
    }
    Ok(())
}
