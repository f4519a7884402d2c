//! Where a set of tools comes from.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use tool_runtime::Declaration;

use crate::remote::{HeaderArgs, Remote, is_url};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Source {
    /// A file, a folder, or `-` for standard input.
    File(PathBuf),
    /// A server's URL, or the command that starts it.
    Mcp(String),
}

pub(crate) struct Loaded {
    pub(crate) declarations: Vec<Declaration>,
    /// The client of an MCP server, which runs until this is dropped.
    pub(crate) client: Option<Remote>,
}

impl Source {
    pub(crate) fn load(
        &self,
        headers: &HeaderArgs,
        mcp_timeout: Duration,
    ) -> anyhow::Result<Loaded> {
        let mut client = None;
        let declarations = match self {
            Self::File(_) if self.is_stdin() => {
                tool_review::read_bytes(&read_stdin()?).context("standard input")?
            }
            Self::File(path) => read_file(path)?,
            Self::Mcp(server) => client
                .insert(Remote::start(server, headers, mcp_timeout)?)
                .list()?,
        };
        Ok(Loaded {
            declarations,
            client,
        })
    }

    pub(crate) fn is_stdin(&self) -> bool {
        matches!(self, Self::File(path) if path.as_os_str() == "-")
    }
}

pub(crate) fn read_stdin() -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().read_to_end(&mut bytes);
    read.context("standard input")?;
    Ok(bytes)
}

fn read_file(path: &Path) -> anyhow::Result<Vec<Declaration>> {
    let name = path.to_string_lossy();
    ensure!(
        !is_url(&name),
        "a URL is not a file; if it is an MCP server's, give it as --mcp URL"
    );
    tool_review::read_path(path).or_else(|error| {
        let runner = match path.extension().and_then(|extension| extension.to_str()) {
            Some("py") => "python",
            Some("js" | "mjs" | "cjs" | "ts") => "node",
            Some("sh") => "sh",
            _ => return Err(error.into()),
        };
        bail!("{error}; if it is a server, start it with --mcp '{runner} {name}'")
    })
}

impl Loaded {
    pub(crate) fn find(&self, name: &str) -> anyhow::Result<&Declaration> {
        let tools = || self.declarations.iter();
        tools().find(|tool| tool.name() == name).with_context(|| {
            let mut names: Vec<_> = tools().map(Declaration::name).collect();
            names.sort_by_cached_key(|other| strsim::levenshtein(name, other));
            names.truncate(5);
            match names.as_slice() {
                [] => format!("there is no tool `{name}`; the source has no tools"),
                _ => format!(
                    "there is no tool `{name}`; the nearest are {}",
                    names.join(", ")
                ),
            }
        })
    }
}

/// One source on the command line.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("from").args(["source", "mcp"]).required(true))]
pub(crate) struct SourceArgs {
    /// A JSON file, an insta snapshot, a folder of them, or - for standard input
    source: Option<PathBuf>,
    /// Use the tools of this MCP server
    #[arg(long, value_name = "COMMAND|URL")]
    mcp: Option<String>,
    #[command(flatten)]
    headers: HeaderArgs,
}

impl SourceArgs {
    pub(crate) fn load(self, mcp_timeout: Duration) -> anyhow::Result<Loaded> {
        self.headers.check(&self.mcp)?;
        let source = self.source.map(Source::File).or(self.mcp.map(Source::Mcp));
        source
            .context("give a SOURCE or --mcp")?
            .load(&self.headers, mcp_timeout)
    }
}
