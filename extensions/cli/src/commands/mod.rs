//! The subcommands. Each `run` returns whether the check passed.

pub(crate) mod call;
pub(crate) mod diff;
pub(crate) mod eval;
pub(crate) mod export;
pub(crate) mod lint;
pub(crate) mod show;

use std::time::Duration;

/// The options that every subcommand takes.
#[derive(Debug, Clone, Copy, clap::Args)]
pub(crate) struct GlobalArgs {
    /// Print JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// How long an MCP server may take over one request
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..))]
    mcp_timeout: u64,
}

impl GlobalArgs {
    fn mcp_timeout(self) -> Duration {
        Duration::from_secs(self.mcp_timeout)
    }
}
