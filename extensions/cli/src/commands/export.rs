use clap::builder::{PossibleValuesParser, TypedValueParser};
use tool_providers::{Format, Wire};
use tool_schema::text::escape_line;

use super::GlobalArgs;
use crate::source::SourceArgs;
use crate::terminal::{WARNING, eprint, paint, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: SourceArgs,
    /// The API that the tools are for
    #[arg(long, value_parser = formats())]
    format: Format,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(Format::to_string))
        .try_map(|name| name.parse::<Format>())
}

pub(crate) fn run(arguments: Arguments, global: GlobalArgs) -> anyhow::Result<bool> {
    let loaded = arguments.source.load(global.mcp_timeout)?;
    let wire = Wire::new(arguments.format, &loaded.declarations)?;
    print_json(wire.tools())?;
    for loss in wire.losses() {
        let loss = escape_line(&loss.to_string());
        eprint(&format!("{}: {loss}", paint(WARNING, "loss")));
    }
    Ok(true)
}
