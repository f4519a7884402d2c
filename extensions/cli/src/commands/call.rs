use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tool_runtime::escape_hidden;

use super::GlobalArgs;
use crate::remote::HeaderArgs;
use crate::source::{Source, read_stdin};
use crate::terminal::{eprint, print, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// The MCP server
    #[arg(long, value_name = "COMMAND|URL")]
    mcp: String,
    #[command(flatten)]
    headers: HeaderArgs,
    /// The tool's name
    name: String,
    /// A JSON object, or - to read one from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
}

pub(crate) fn run(arguments: Arguments, global: GlobalArgs) -> anyhow::Result<bool> {
    let mut text = arguments.arguments;
    if text == "-" {
        text = tool_review::decode_text(&read_stdin()?).context("standard input")?;
    }
    let values: Value = serde_json::from_str(&text).with_context(|| {
        format!("the arguments `{text:.60}` are not JSON (check that the shell kept their quotes)")
    })?;
    ensure!(
        values.is_object(),
        r#"the arguments must be a JSON object, such as {{"id": 1}}"#
    );

    arguments.headers.check([&arguments.mcp])?;
    let loaded = Source::Mcp(arguments.mcp).load(&arguments.headers, global.mcp_timeout)?;
    loaded.find(&arguments.name)?;
    let client = loaded.client.context("the server is not running")?;
    let reply = client.call(&arguments.name, &values)?;
    if global.json {
        print_json(
            &json!({"version": 1, "text": reply.text, "is_error": reply.is_error, "result": reply.result}),
        )?;
    } else {
        print(&escape_hidden(&reply.text.replace("\r\n", "\n")))?;
    }
    if reply.is_error {
        let tail = client.finish();
        if !tail.is_empty() {
            eprint(&format!("The server's last lines:{}", escape_hidden(&tail)));
        }
    }
    Ok(!reply.is_error)
}
