//! All output. Text from a source passes through [`escape_hidden`] or [`paint`] on its way here,
//! and here loses whatever a CI runner would take for a command.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use serde_json::Value;
use tool_schema::text::{escape_commands, escape_hidden, escape_line};

pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const SUCCESS: Style = AnsiColor::Green.on_default();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", escape_line(&text.to_string()))
}

/// A broken pipe is not an error, and does not change the exit code.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    let text = escape_commands(text);
    let mut out = anstream::stdout().lock();
    match writeln!(out, "{}", text.trim_end_matches('\n')).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub(crate) fn print_json(value: &Value) -> anyhow::Result<()> {
    print(&escape_hidden(&format!("{value:#}")))
}

pub(crate) fn eprint(text: &str) {
    // There is nowhere left to report a failure.
    let _: io::Result<()> = writeln!(anstream::stderr(), "{}", escape_commands(text));
}

pub(crate) fn warn(text: &str) {
    eprint(&format!(
        "{}: {}",
        paint(WARNING, "warning"),
        escape_hidden(text)
    ));
}
