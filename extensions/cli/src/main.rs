//! `toolcheck`: lints, compares, shows, exports, calls and evaluates a set of tools.

mod commands;
mod eval;
mod mcp;
mod source;
mod terminal;

use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::json;

use commands::{call, diff, export, lint, show};

/// Know that a set of tools for a language model is good
#[derive(Parser)]
#[command(
    name = "toolcheck",
    version,
    after_help = "Exit codes: 0 clean, 1 findings, 2 cannot run."
)]
struct Program {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// How long an MCP server may take over one request
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = mcp::DEFAULT_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..))]
    mcp_timeout: u64,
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
}

fn main() -> ExitCode {
    let matches = Program::command().get_matches();
    let Program {
        command,
        json,
        mcp_timeout,
    } = Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    mcp::set_timeout(Duration::from_secs(mcp_timeout));
    let passed = match command {
        Command::Lint(arguments) => lint::run(arguments, json),
        Command::Rules => lint::list_rules(json),
        Command::Diff(arguments) => diff::run(arguments, &matches, json),
        Command::Show(arguments) => show::run(arguments, json),
        Command::Export(arguments) => export::run(arguments),
        Command::Call(arguments) => call::run(arguments, json),
        Command::Eval(arguments) => eval::run(*arguments, json),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            let message = format!("{error:#}");
            if json {
                // The same words follow on stderr.
                let _ = terminal::print_json(&json!({"version": 1, "error": message}));
            }
            let label = terminal::paint(terminal::BAD, "error");
            terminal::note(&format!("{label}: {}", terminal::clean(&message)));
            ExitCode::from(2)
        }
    }
}
