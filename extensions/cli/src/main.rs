//! `toolcheck`: lints, compares, shows, exports, calls, evaluates and serves a set of tools.
//!
#![doc = concat!(
    include_str!("../docs/rustdoc-links.md"),
    include_str!("../README.md"),
    include_str!("../docs/serve.md"),
)]

mod commands;
mod remote;
mod reply;
mod source;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::json;
use tool_runtime::escape_hidden;

use commands::{GlobalArgs, call, diff, eval, export, lint, serve, show};

/// Know that a set of tools for a language model is good
#[derive(Parser)]
#[command(
    name = "toolcheck",
    version,
    after_help = "Exit codes: 0 clean, 1 findings, 2 cannot run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Find what would make a model misuse the tools
    Lint(lint::Arguments),
    /// List the rules of lint
    Rules,
    /// Say what changed between two sets of tools, and whether it breaks their callers
    Diff(diff::Arguments),
    /// Print each tool as a readable page, with its errors and its tokens
    Show(show::Arguments),
    /// Print the tools in one API's format, and on stderr what that format loses
    Export(export::Arguments),
    /// Call one tool of an MCP server
    Call(call::Arguments),
    /// Measure how well a model uses the tools
    Eval(Box<eval::Arguments>),
    /// Serve other MCP servers' tools again, with checks, repairs and guards in front
    Serve(serve::Arguments),
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, global } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let passed = match command {
        Command::Lint(arguments) => lint::run(arguments, global),
        Command::Rules => lint::list_rules(global),
        Command::Diff(arguments) => diff::run(arguments, &matches, global),
        Command::Show(arguments) => show::run(arguments, global),
        Command::Export(arguments) => export::run(arguments, global),
        Command::Call(arguments) => call::run(arguments, global),
        Command::Eval(arguments) => eval::run(*arguments, global),
        Command::Serve(arguments) => serve::run(arguments, global),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            let message = format!("{error:#}");
            if global.json {
                // A failure to print is ignored, since the same message follows on stderr.
                let _ = terminal::print_json(&json!({"version": 1, "error": message}));
            }
            let label = terminal::paint(terminal::ERROR, "error");
            terminal::eprint(&format!("{label}: {}", escape_hidden(&message)));
            ExitCode::from(2)
        }
    }
}
