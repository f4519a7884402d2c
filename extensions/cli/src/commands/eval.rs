//! `toolcheck eval`: how well a model uses the tools.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, bail};
use tool_eval::{Answer, Cases, Endpoint, Eval, Fixture, Progress, Report, Task, ToolSet};
use tool_runtime::Registry;
use tool_schema::text::{count, escape_hidden};

use super::GlobalArgs;
use crate::remote::{self, HeaderArgs};
use crate::source::Source;
use crate::terminal::{self, BOLD, DIM, ERROR, SUCCESS, WARNING, paint};

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "toolcheck eval [OPTIONS] --url <URL> --model <NAME> <SOURCE|--mcp <COMMAND|URL>> <CASES>"
)]
pub(crate) struct Arguments {
    /// A JSON file, an insta snapshot, a folder of them, or - for standard input
    source: Option<PathBuf>,
    /// A TOML file of cases
    cases: Option<PathBuf>,
    /// Use the tools of this MCP server
    #[arg(long, value_name = "COMMAND|URL")]
    mcp: Option<String>,
    /// Compare with these tools, as the baseline
    #[arg(long, value_name = "SOURCE")]
    against: Option<PathBuf>,
    /// Compare with this MCP server's tools, as the baseline
    #[arg(long, value_name = "COMMAND|URL", conflicts_with = "against")]
    against_mcp: Option<String>,
    #[command(flatten)]
    headers: HeaderArgs,
    /// Let a server's tools run even if they are not declared read-only; tasks need this if there are any
    #[arg(long)]
    run_writes: bool,
    /// How often to play each case
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroU32,
    /// Where every trial is kept, and a run resumes from [default: CASES, ending in .traces.jsonl]
    #[arg(long, value_name = "FILE")]
    traces: Option<PathBuf>,
    /// Also write the report as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// If more than 10% fail, ask the model for better descriptions, and measure them
    #[arg(long)]
    improve: bool,
    /// The share of trials that may fail with exit code 0. A wrong write always gives 1
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = clap::value_parser!(u8).range(..=100))]
    max_failures: u8,
    #[command(flatten)]
    model: Model,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Model")]
struct Model {
    /// The API's base URL, which usually ends in /v1
    #[arg(long)]
    url: String,
    /// The model's name
    #[arg(long, value_name = "NAME")]
    model: String,
    /// The kind of API
    #[arg(long, value_enum, default_value = "openai")]
    api: Api,
    /// How the tools are offered, and where calls are looked for
    #[arg(long, value_enum, default_value = "native")]
    calling: Calling,
    /// The environment variable that holds the key; without this, no key is sent
    #[arg(long, value_name = "VARIABLE")]
    key_env: Option<String>,
    /// The sampling temperature [default: the API's]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The most tokens in one reply [default: 1024]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// The same, under the name that OpenAI's reasoning models require
    #[arg(long, value_name = "N", conflicts_with = "max_tokens")]
    max_completion_tokens: Option<u32>,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Api {
    Openai,
    Anthropic,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Calling {
    /// Only the API's own calls count
    Native,
    /// Calls that the model writes as text count too
    NativeOrText,
    /// The system text lists the tools, and calls are read from the text
    Prompted,
}

pub(crate) fn run(arguments: Arguments, global: GlobalArgs) -> anyhow::Result<bool> {
    let servers = arguments.mcp.iter().chain(&arguments.against_mcp);
    arguments.headers.check(servers)?;
    // With --mcp, the first positional argument is the file of cases.
    let (source, file) = match (arguments.mcp, arguments.source, arguments.cases) {
        (None, Some(source), Some(cases)) => (Source::File(source), cases),
        (Some(command), Some(cases), None) => (Source::Mcp(command), cases),
        (Some(_), _, Some(_)) => bail!("give a SOURCE or --mcp, not both"),
        (None, Some(only), None) if only.extension() == Some("toml".as_ref()) => {
            bail!("<SOURCE> is missing: give it before the cases, or give --mcp")
        }
        (None, None, _) => bail!("<SOURCE> and <CASES> are missing"),
        _ => bail!("<CASES> is missing: give a TOML file of cases"),
    };
    let cases = read_cases(&file).with_context(|| file.display().to_string())?;
    if let Some(page) = &arguments.html {
        check_writable(page).with_context(|| format!("cannot write {}", page.display()))?;
    }
    let default_traces = || file.with_extension("traces.jsonl");
    let traces = arguments.traces.unwrap_or_else(default_traces);
    let eval = Eval::new(arguments.model.endpoint()?)
        .repeats(arguments.repeats)
        .traces(&traces)
        .progress(show_progress);

    let against = (arguments.against.map(Source::File)).or(arguments.against_mcp.map(Source::Mcp));
    let open = |source: &Source, role| {
        let tools = tool_set(source, role, &arguments.headers, global.mcp_timeout)?;
        anyhow::Ok(tools.run_writes(arguments.run_writes))
    };
    let tools = open(&source, "server")?;
    let baseline = against
        .map(|source| open(&source, "baseline server"))
        .transpose()?;

    if baseline.is_some() {
        // A run checks its own set, but the baseline's requests would be paid for by then.
        cases.check(&tools)?;
    }

    terminal::eprint(&paint(DIM, format!("Traces: {}", traces.display())));
    let baseline = baseline.map(|tools| eval.run(&tools, &cases)).transpose()?;
    let run = eval.run(&tools, &cases)?;
    // The scores are reported even if the model proposes nothing.
    let mut improvement = None;
    if arguments.improve {
        match eval.improve(&tools, &cases, &run) {
            Ok(proposed) => improvement = proposed,
            Err(error) => terminal::eprint(&paint(WARNING, error)),
        }
    }

    let mut report = Report::new(baseline.iter().chain([&run]));
    if let Some(improvement) = &improvement {
        report = report.improvement(improvement);
    }
    let total = run.passed().total();
    let failed = total - run.passed().right();
    let wrote_right = (run.trials().iter()).all(|trial| trial.wrong_writes().is_empty());
    let clean = wrote_right && failed * 100 <= total * usize::from(arguments.max_failures);
    if global.json {
        terminal::print_json(&report.json())?;
    } else {
        let mut verdict = format!("{failed} of {} failed.", count(total, "trial"));
        let mut failures = run
            .trials()
            .iter()
            .filter(|trial| trial.failure().is_some());
        // Better descriptions are sought only for single-call cases, which have no usage.
        if failed * 10 > total
            && !arguments.improve
            && failures.any(|trial| trial.usage().is_none())
        {
            verdict.push_str(" --improve asks the model for better descriptions.");
        }
        let verdict = paint(if clean { SUCCESS } else { ERROR }, verdict);
        terminal::print(&format!(
            "{}\n{verdict}",
            with_headings(&report.to_string())
        ))?;
    }
    if let Some(file) = &arguments.html {
        fs::write(file, report.html())
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(clean)
}

impl Model {
    fn endpoint(self) -> anyhow::Result<Endpoint> {
        let mut endpoint = match self.api {
            Api::Openai => Endpoint::openai(&self.url, self.model),
            Api::Anthropic => Endpoint::anthropic(&self.url, self.model),
        };
        endpoint = endpoint.calling(match self.calling {
            Calling::Native => tool_eval::Calling::Native,
            Calling::NativeOrText => tool_eval::Calling::NativeOrText,
            Calling::Prompted => tool_eval::Calling::Prompted,
        });
        if let Some(variable) = self.key_env {
            // The name is not repeated: it may be a key, given here by mistake.
            let Some(key) = env::var(variable).ok().filter(|key| !key.trim().is_empty()) else {
                bail!(
                    "the variable that --key-env names is not set; give its name, and not the key"
                );
            };
            endpoint = endpoint.key(&key);
        }
        if let Some(temperature) = self.temperature {
            endpoint = endpoint.temperature(temperature);
        }
        if let Some(tokens) = self.max_tokens {
            endpoint = endpoint.max_tokens(tokens);
        }
        if let Some(tokens) = self.max_completion_tokens {
            endpoint = endpoint.max_completion_tokens(tokens);
        }
        Ok(endpoint.timeout(Duration::from_secs(self.timeout.into())))
    }
}

fn read_cases(file: &Path) -> anyhow::Result<Cases> {
    Ok(tool_review::decode_text(&fs::read(file)?)?.parse()?)
}

/// The check neither changes an earlier report nor leaves an empty file behind.
fn check_writable(file: &Path) -> std::io::Result<()> {
    let is_new = fs::symlink_metadata(file).is_err();
    fs::File::options().append(true).create(true).open(file)?;
    if is_new {
        fs::remove_file(file)?;
    }
    Ok(())
}

/// A command or a URL may hold a secret, so traces and reports get only its role.
fn tool_set(
    source: &Source,
    role: &str,
    headers: &HeaderArgs,
    timeout: Duration,
) -> anyhow::Result<ToolSet<'static>> {
    let name = match source {
        Source::File(path) => path.display().to_string(),
        Source::Mcp(_) => role.to_owned(),
    };
    let loaded = source.load(headers, timeout)?;
    let tools = ToolSet::declared(name, &loaded.declarations);
    let (Source::Mcp(server), Some(client)) = (source, loaded.client) else {
        return Ok(tools);
    };
    let (server, headers) = (server.clone(), headers.clone());
    let fixture = Fixture::new(async move |task: &Task| {
        let client = remote::connect_for_task(&server, &headers, timeout, task.approves()).await?;
        let tools = Registry::builder().tools(client.tools().await?);
        for tool in client.left_out() {
            terminal::eprint(&paint(WARNING, escape_hidden(&tool.to_string())));
        }
        Ok((tools.build()?, ()))
    });
    Ok(tools.fixture(fixture).runner(move |tool, arguments| {
        let reply = client.call(tool, arguments)?;
        Ok(if reply.is_error {
            Answer::error(reply.text)
        } else {
            Answer::result(reply.text)
        })
    }))
}

fn show_progress(progress: Progress<'_>) {
    let style = match progress {
        Progress::Finished { trial, .. } if trial.failure().is_none() => DIM,
        _ => WARNING,
    };
    terminal::eprint(&paint(style, progress));
}

/// A heading is the first line of a block, and is not indented.
fn with_headings(report: &str) -> String {
    let blocks = report
        .split("\n\n")
        .map(|block| match block.split_once('\n') {
            Some((heading, rest)) if !heading.starts_with(' ') => {
                format!("{}\n{}", paint(BOLD, heading), escape_hidden(rest))
            }
            _ => escape_hidden(block),
        });
    blocks.collect::<Vec<_>>().join("\n\n")
}
