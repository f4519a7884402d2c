use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;
use tool_providers::{Format, Wire};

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

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<bool> {
    let loaded = arguments.source.load()?;
    let wire = Wire::new(arguments.format, loaded.declarations())?;
    print_json(wire.tools())?;
    let tools = loaded.declarations().iter().zip(sent_tools(wire.tools()));
    let stand_ins = tools.filter_map(|(tool, sent)| {
        let text = sent["description"].as_str()?;
        (tool.description().trim().is_empty() && !text.trim().is_empty()).then(|| {
            format!(
                "{}: it has no description, so {text:?} is sent as one",
                tool.name()
            )
        })
    });
    for loss in wire
        .losses()
        .iter()
        .map(ToString::to_string)
        .chain(stand_ins)
    {
        note(&format!("{}: {}", paint(DOUBTFUL, "loss"), one_line(loss)));
    }
    Ok(true)
}

/// Each tool, out of whatever its format wraps it in.
fn sent_tools(value: &Value) -> Vec<&Value> {
    match value {
        _ if value["name"].is_string() => vec![value],
        Value::Array(items) => items.iter().flat_map(sent_tools).collect(),
        Value::Object(fields) => fields.values().flat_map(sent_tools).collect(),
        _ => Vec::new(),
    }
}
