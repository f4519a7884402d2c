//! The subcommands. Each `run` returns whether the check passed.

pub(crate) mod call;
pub(crate) mod diff;
pub(crate) mod eval;
pub(crate) mod export;
pub(crate) mod lint;
pub(crate) mod serve;
pub(crate) mod show;

use std::time::Duration;

use clap::builder::TypedValueParser;

/// The options that every subcommand takes.
#[derive(Debug, Clone, Copy, clap::Args)]
pub(crate) struct GlobalArgs {
    /// Print JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// How long an MCP server may take over one request
    #[arg(long, global = true, value_name = "SECONDS", default_value = "60", value_parser = clap::value_parser!(u64).range(1..).map(Duration::from_secs))]
    mcp_timeout: Duration,
}
