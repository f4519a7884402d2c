//! Calls a tool on this repository, or measures the tools on a model.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use docs_agent::{Project, measure, tools};
use tool_eval::{Eval, Report};
use tool_runtime::Registry;

/// Three tools over this repository's docs and lock file
#[derive(Parser)]
enum Command {
    /// Call search_docs, read_doc or get_package
    Call {
        /// The tool's name
        tool: String,
        /// Its arguments, as JSON
        arguments: String,
    },
    /// Measure vague descriptions against clear ones, and serde's errors against the runtime's
    Measure {
        /// The base URL of an OpenAI-compatible API that needs no key
        #[arg(long)]
        url: String,
        /// The model's name
        #[arg(long)]
        model: String,
        /// A folder for the traces and the reports; a run resumes from it
        #[arg(long)]
        out: PathBuf,
    },
}

fn main() -> Result<ExitCode> {
    match Command::parse() {
        Command::Call { tool, arguments } => {
            let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
            let project = Project::load(&root.join("docs"), &root.join("Cargo.lock"))?;
            let registry = Registry::new(tools::clear::tools())?;
            let outcome = pollster::block_on(registry.call(&project, &tool, &arguments));
            println!("{}", outcome.text());
            Ok(u8::from(outcome.is_error()).into())
        }
        Command::Measure { url, model, out } => {
            let eval = Eval::new(measure::endpoint(&url, &model))
                .traces(out.join("traces.jsonl"))
                .progress(|progress| eprintln!("{progress}"));
            let descriptions = ("descriptions.html", measure::descriptions(&eval)?);
            for (file, runs) in [descriptions, ("errors.html", measure::errors(&eval)?)] {
                let (report, file) = (Report::new(&runs), out.join(file));
                println!("{report}");
                fs::write(&file, report.html())
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
            Ok(ExitCode::SUCCESS)
        }
    }
}
