use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use clap::ArgMatches;
use serde_json::json;
use tool_review::diff::{Diff, Differ, Impact};
use tool_schema::text::{escape_hidden, escape_line};

use super::GlobalArgs;
use crate::remote::HeaderArgs;
use crate::source::Source;
use crate::terminal::{BOLD, DIM, ERROR, SUCCESS, paint, print, print_json};

#[derive(Debug, clap::Args)]
#[command(override_usage = "toolcheck diff [OPTIONS] <OLD> <NEW>")]
pub(crate) struct Arguments {
    /// The old tools, then the new: a JSON file, an insta snapshot, a folder of them, or -
    #[arg(value_name = "SOURCE")]
    files: Vec<PathBuf>,
    /// An MCP server, in the place of OLD or of NEW
    #[arg(long, value_name = "COMMAND|URL")]
    mcp: Vec<String>,
    #[command(flatten)]
    headers: HeaderArgs,
    /// Print a comment for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Take it that callers send only declared keys, so a new optional parameter breaks nothing
    #[arg(long)]
    assume_closed: bool,
}

pub(crate) fn run(
    arguments: Arguments,
    matches: &ArgMatches,
    global: GlobalArgs,
) -> anyhow::Result<bool> {
    arguments.headers.check(&arguments.mcp)?;
    // Files and servers may be mixed, so only their positions say which is the old one.
    let positions = |id| {
        matches
            .subcommand()
            .and_then(|(_, own)| own.indices_of(id))
            .into_iter()
            .flatten()
    };
    let files = positions("files").zip(arguments.files.into_iter().map(Source::File));
    let mut sources: Vec<_> = files
        .chain(positions("mcp").zip(arguments.mcp.into_iter().map(Source::Mcp)))
        .collect();
    sources.sort_by_key(|(position, _)| *position);
    let [(_, old), (_, new)] = <[_; 2]>::try_from(sources)
        .map_err(|given| anyhow!("diff takes two sources, OLD and NEW, not {}", given.len()))?;
    ensure!(
        !(old.is_stdin() && new.is_stdin()),
        "only one source can be standard input"
    );

    // Two versions of a server may not be able to run side by side.
    let old = old
        .load(&arguments.headers, global.mcp_timeout)?
        .declarations;
    let differ = Differ::new().assume_closed(arguments.assume_closed);
    let diff = differ.compare(
        &old,
        &new.load(&arguments.headers, global.mcp_timeout)?
            .declarations,
    );
    if global.json {
        print_json(&json!(diff))?;
    } else if arguments.markdown {
        print(&escape_hidden(&diff.markdown()))?;
    } else {
        print(&page(&diff))?;
    }
    Ok(!diff.is_breaking())
}

fn page(diff: &Diff) -> String {
    let mut page = String::new();
    for changes in diff.changes().chunk_by(|a, b| a.tool() == b.tool()) {
        let tool = changes[0].tool();
        let tokens = diff.token_change(tool);
        page += &format!("{} ({tokens:+} tokens)\n", paint(BOLD, tool));
        for change in changes {
            let style = match change.impact() {
                Impact::Breaking => ERROR,
                Impact::Compatible => SUCCESS,
                _ => DIM,
            };
            let impact = paint(style, format!("{:12}", change.impact()));
            page += &format!("  {impact}  {}\n", escape_line(change.message()));
        }
        page.push('\n');
    }
    let style = if diff.is_breaking() { ERROR } else { SUCCESS };
    page + &paint(style, diff.summary())
}
