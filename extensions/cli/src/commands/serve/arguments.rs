use std::path::PathBuf;

use crate::remote::HeaderArgs;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("servers").args(["mcp", "config"]).required(true))]
pub(crate) struct Arguments {
    /// Serve the tools of this MCP server: a URL, or a whole command line in quotes
    #[arg(long, value_name = "COMMAND|URL")]
    pub(super) mcp: Option<String>,
    /// Serve every server in this file of Claude, Cursor or VS Code, each under its name as a prefix
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    #[command(flatten)]
    pub(super) headers: HeaderArgs,
    /// Listen on this port of 127.0.0.1, and not on stdio; 0 picks a free one
    #[arg(long, value_name = "PORT")]
    pub(super) http: Option<u16>,
    /// Leave out every tool that may write
    #[arg(long, conflicts_with = "confirm_writes")]
    pub(super) read_only: bool,
    /// Ask the person before each call that may write
    #[arg(long)]
    pub(super) confirm_writes: bool,
    /// Believe a server that says a tool only reads
    #[arg(long)]
    pub(super) trust_hints: bool,
    /// Serve only the tools that are declared exactly as in this file, and believe its hints
    #[arg(long, value_name = "FILE")]
    pub(super) pin: Option<PathBuf>,
    /// Cut a result that is longer than this [default: 16000]
    #[arg(long, value_name = "CHARACTERS")]
    pub(super) max_output: Option<usize>,
    /// Print the tools as JSON, to review and then give to --pin, and exit
    #[arg(long, conflicts_with = "http")]
    pub(super) list: bool,
}

impl Arguments {
    /// With no guard, nothing here rests on a hint, and the client can judge them as it would have.
    pub(super) fn keeps_hints(&self) -> bool {
        self.trust_hints || self.pin.is_some() || !(self.read_only || self.confirm_writes)
    }
}
