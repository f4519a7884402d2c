//! Plays a shop's tasks on one model, with tool-agent and with rig's agent, and compares them.
//!
//! `cargo run --manifest-path benches/peers/tasks/Cargo.toml -- --help`

mod judge;
mod pattern;
mod play;
mod report;
mod run;
mod shop;
mod show;
mod sides;
mod tap;
mod task;
#[cfg(test)]
mod tests;
mod trace;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tool_runtime::escape_hidden;

use report::Report;
use show::Show;
use task::Set;
use trace::Side;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play each task that has no trace yet, on both sides
    Run {
        set: Set,
        /// The file that each trace is added to
        traces: PathBuf,
        /// An Ollama server's URL
        #[arg(long)]
        url: String,
        /// The model's name on that server
        #[arg(long)]
        model: String,
    },
    /// Compare the sides
    Report { traces: PathBuf },
    /// Print what happened in one task
    Show { traces: PathBuf, task: String },
    /// Print a side's first request, which has its declarations and settings
    Request { traces: PathBuf, side: Side },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let text = match Command::parse() {
        Command::Run {
            set,
            traces,
            url,
            model,
        } => return run::run(&set.load()?, &url, &model, &traces).await,
        Command::Report { traces } => Report::new(&trace::read(&traces)?).to_string(),
        Command::Show { traces, task } => {
            let traces = trace::read(&traces)?;
            let found = traces.iter().filter(|trace| trace.task == task);
            let shown: Vec<_> = found.map(|trace| Show(trace).to_string()).collect();
            ensure!(!shown.is_empty(), "there is no trace of a task {task:?}");
            shown.join("\n")
        }
        Command::Request { traces, side } => {
            let traces = trace::read(&traces)?.into_iter();
            let mut traces = traces.filter(|trace| trace.side == side);
            let body = traces.find_map(|trace| trace.first_body);
            format!("{:#}", body.context("that side has no trace")?)
        }
    };
    for line in text.lines() {
        writeln!(io::stdout(), "{}", escape_hidden(line))?;
    }
    Ok(())
}
