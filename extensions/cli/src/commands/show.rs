use serde_json::json;
use tool_review::{render, tokens};
use tool_runtime::escape_hidden;

use super::Common;
use crate::source::OneSource;
use crate::terminal::{FAINT, GOOD, STRONG, count, paint, print, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: OneSource,
    /// Show only this tool; may be repeated
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
}

pub(crate) fn run(arguments: Arguments, common: Common) -> anyhow::Result<bool> {
    let loaded = arguments.source.load(common.mcp_timeout())?;
    let tools: Vec<_> = match arguments.tool.as_slice() {
        [] => loaded.declarations().iter().collect(),
        names => names
            .iter()
            .map(|name| loaded.find(name))
            .collect::<Result<_, _>>()?,
    };
    let total: usize = tools.iter().map(|tool| tokens(tool)).sum();
    if common.json {
        let each: serde_json::Map<_, _> = tools
            .iter()
            .map(|tool| (tool.name().to_owned(), tokens(tool).into()))
            .collect();
        print_json(
            &json!({"version": 1, "tools": tools, "tokens": total, "tokens_by_tool": each}),
        )?;
        return Ok(true);
    }
    let mut page = String::new();
    for tool in &tools {
        for (at, line) in render(tool).lines().enumerate() {
            page += &match at {
                0 => paint(GOOD.bold(), line),
                _ if line.is_empty() || line.starts_with(' ') => escape_hidden(line),
                _ => paint(STRONG, line),
            };
            page.push('\n');
        }
        page.push('\n');
    }
    page += &paint(
        FAINT,
        format!(
            "{}, {} (o200k_base)",
            count(tools.len(), "tool"),
            count(total, "token")
        ),
    );
    print(&page)?;
    Ok(true)
}
