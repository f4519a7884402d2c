use serde_json::{Value, json};
use tool_review::{render, tokens};
use tool_schema::text::{count, escape_hidden};

use super::GlobalArgs;
use crate::source::SourceArgs;
use crate::terminal::{BOLD, DIM, SUCCESS, paint, print, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: SourceArgs,
    /// Show only this tool; may be repeated
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
}

pub(crate) fn run(arguments: Arguments, global: GlobalArgs) -> anyhow::Result<bool> {
    let loaded = arguments.source.load(global.mcp_timeout)?;
    let tools: Vec<_> = match arguments.tool.as_slice() {
        [] => loaded.declarations.iter().collect(),
        names => names
            .iter()
            .map(|name| loaded.find(name))
            .collect::<Result<_, _>>()?,
    };
    let sizes: Vec<_> = tools.iter().map(|tool| tokens(tool)).collect();
    let total: usize = sizes.iter().sum();
    if global.json {
        let each: Value = tools.iter().map(|tool| tool.name()).zip(sizes).collect();
        print_json(
            &json!({"version": 1, "tools": tools, "tokens": total, "tokens_by_tool": each}),
        )?;
        return Ok(true);
    }
    let mut page = String::new();
    for tool in &tools {
        for (at, line) in render(tool).lines().enumerate() {
            page += &match at {
                0 => paint(SUCCESS.bold(), line),
                _ if line.is_empty() || line.starts_with(' ') => escape_hidden(line),
                _ => paint(BOLD, line),
            };
            page.push('\n');
        }
        page.push('\n');
    }
    let (tools, total) = (count(tools.len(), "tool"), count(total, "token"));
    page += &paint(DIM, format!("{tools}, {total} (o200k_base)"));
    print(&page)?;
    Ok(true)
}
