//! Serves other servers' tools again, with the runtime's check, repairs, errors and cap in front.

mod arguments;
mod pin;
mod registry;
mod signals;
mod upstream;

use anyhow::Context;
use tool_mcp::Server;
use tool_runtime::Registry;
use tool_schema::text::count;

use super::GlobalArgs;
use crate::terminal::{eprint, print_json};
pub(crate) use arguments::Arguments;
use signals::Signals;
use upstream::Upstreams;

pub(crate) fn run(arguments: Arguments, global: GlobalArgs) -> anyhow::Result<bool> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let mut signals = Signals::listen().context("cannot listen for signals")?;
        let start = async {
            let pinned = arguments.pin.as_deref().map(pin::read).transpose()?;
            Upstreams::start(&arguments, pinned, global.mcp_timeout).await
        };
        let mut upstreams = tokio::select! {
            upstreams = start => upstreams?,
            // A child ends with the client that is dropped here.
            () = signals.next() => return Ok(!arguments.list),
        };
        let passed = async {
            let registry = registry::build(upstreams.take_tools(), &arguments)?;
            if arguments.list {
                print_json(&pin::list(&upstreams, &registry).await?)?;
                return Ok(upstreams.all_started);
            }
            serve(registry, arguments.http, signals)
                .await
                .map(|()| true)
        };
        let passed = passed.await;
        upstreams.close().await;
        passed
    })
}

async fn serve(
    registry: Registry<()>,
    port: Option<u16>,
    mut signals: Signals,
) -> anyhow::Result<()> {
    let tools = count(registry.declarations().len(), "tool");
    let server = Server::new(registry, ())
        .name("toolcheck")
        .version(env!("CARGO_PKG_VERSION"));
    let handle = server.handle();
    let serving = async {
        let Some(port) = port else {
            eprint(&format!("serving {tools} on stdio"));
            return server.serve_stdio().await;
        };
        let listening = server.bind(port).await?;
        eprint(&format!("serving {tools} on {}", listening.url()));
        listening.serve().await
    };
    let interrupted = async {
        signals.next().await;
        // The server reports how its own shutdown ended.
        tokio::spawn(async move { handle.shutdown().await });
        signals.next().await;
    };
    tokio::select! {
        served = serving => Ok(served?),
        () = interrupted => anyhow::bail!("stopped at once; a call in flight may have had some effect"),
    }
}
