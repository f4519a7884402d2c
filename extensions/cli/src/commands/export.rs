use clap::builder::{PossibleValuesParser, TypedValueParser};
use tool_providers::{Format, Wire};

use super::Common;
use crate::source::OneSource;
use crate::terminal::{DOUBTFUL, note, one_line, paint, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: OneSource,
    /// The API that the tools are for
    #[arg(long, value_parser = formats())]
    format: Format,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(Format::to_string))
        .try_map(|name| name.parse::<Format>())
}

pub(crate) fn run(arguments: Arguments, common: Common) -> anyhow::Result<bool> {
    let loaded = arguments.source.load(common.mcp_timeout())?;
    let wire = Wire::new(arguments.format, loaded.declarations())?;
    print_json(wire.tools())?;
    for loss in wire.losses() {
        note(&format!("{}: {}", paint(DOUBTFUL, "loss"), one_line(loss)));
    }
    Ok(true)
}
