//! All output. Text from a source passes through [`escape_hidden`] or [`paint`] on its way here.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use serde_json::Value;
use tool_runtime::escape_hidden;

pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

/// As [`escape_hidden`], for text that must not start a line of its own.
pub(crate) fn one_line(text: impl Display) -> String {
    escape_hidden(&text.to_string()).replace('\n', "\\n")
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", one_line(text))
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A reader that has left is no fault, and does not change the exit code.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    match writeln!(out, "{}", text.trim_end_matches('\n')).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub(crate) fn print_json(value: &Value) -> anyhow::Result<()> {
    print(&escape_hidden(&format!("{value:#}")))
}

pub(crate) fn note(text: &str) {
    // There is nowhere left to report a failure.
    let _: io::Result<()> = writeln!(anstream::stderr(), "{text}");
}
