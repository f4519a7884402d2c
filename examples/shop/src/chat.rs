//! The agent in a terminal.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use shop::Session;
use tool_agent::{Agent, Chat, Event, Format, Http, Limit, Step};
use tool_runtime::{Decision, Pending, Registry, escape_hidden};

use crate::endpoint;

#[derive(clap::Args)]
#[command(after_help = "The key, if the endpoint needs one, is read from OPENAI_API_KEY.")]
pub(crate) struct Options {
    /// The endpoint's base URL, up to but without /chat/completions
    #[arg(long, env = "OPENAI_BASE_URL")]
    url: String,
    /// The model's name at that endpoint
    #[arg(long)]
    model: String,
    /// Offer only this tool; may be repeated
    #[arg(long = "tool", value_name = "NAME")]
    tools: Vec<String>,
    /// The most replies from the model for one request
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    max_turns: u32,
    /// Left to the endpoint if omitted, since some models refuse one
    #[arg(long)]
    temperature: Option<f64>,
    /// What to ask. Without it, each line of input is a request
    request: Option<String>,
}

pub(crate) async fn run(
    mut registry: Registry<Session>,
    session: Session,
    options: Options,
) -> Result<()> {
    if !options.tools.is_empty() {
        let all = registry.declarations().iter().map(|tool| tool.name());
        let all = all.collect::<Vec<_>>().join(", ");
        for name in &options.tools {
            let known = registry.declaration(name).is_some();
            ensure!(known, "there is no tool named {name}; choose from {all}");
        }
        registry = registry.view(|tool| options.tools.iter().any(|name| name == tool.name()));
    }
    let mut model = endpoint::model(&options.url, &options.model);
    if let Some(temperature) = options.temperature {
        model = model.temperature(temperature);
    }
    let agent = Agent::new(registry, Format::OpenAiChat).max_turns(options.max_turns);
    let mut chat = agent.chat();
    let mut ask_model = async |request: &str| {
        chat.say(request);
        let answered = answer(&mut chat, &model, &session, options.max_turns).await;
        answered.map_err(|error| anyhow!(escape_hidden(&format!("{error:#}"))))
    };
    if let Some(request) = &options.request {
        return ask_model(request).await;
    }
    while let Some(line) = read_line("> ")? {
        if !line.is_empty()
            && let Err(error) = ask_model(&line).await
        {
            eprintln!("Error: {error}");
        }
    }
    Ok(())
}

/// Runs the chat until the model has answered, and asks about each call that waits.
async fn answer(
    chat: &mut Chat<Session>,
    model: &Http,
    session: &Session,
    turns: u32,
) -> Result<()> {
    loop {
        let step = chat.run(model, session).on_event(printer()).await;
        match step.context("the model's reply failed")? {
            Step::Approval(waiting) => {
                for pending in waiting {
                    chat.decide(pending.token(), ask(&pending))?;
                }
            }
            Step::Stopped(Limit::Turns) => {
                bail!(
                    "the model was still calling tools after {turns} turns; --max-turns allows more"
                )
            }
            Step::Stopped(limit) => bail!("{limit}; try other words"),
            Step::Refused(_) => bail!("the model declined to answer"),
            _ => return Ok(()),
        }
    }
}

/// Escape sequences in a model's text could hide or redraw the approval prompt, so they are spelt out.
fn printer() -> impl FnMut(Event) {
    let mut spoke = false;
    move |event| match event {
        Event::Text(text) => {
            spoke |= !text.trim().is_empty();
            let _ = write!(io::stdout(), "{}", escape_hidden(&text));
            let _ = io::stdout().flush();
        }
        // This event ends each reply.
        Event::Usage(_) if std::mem::take(&mut spoke) => drop(writeln!(io::stdout())),
        Event::Result { outcome, .. } => {
            let line = format!("[{}] {}", outcome.tool(), outcome.text());
            eprintln!("{}", escape_hidden(&line));
        }
        _ => {}
    }
}

/// Only a yes approves. Any other words go to the model as the reason.
fn ask(pending: &Pending) -> Decision {
    let (reason, tool, arguments) = (pending.reason(), pending.tool(), pending.arguments());
    let prompt = format!("{reason}\n  {tool} {arguments}\nRun it? [y/N, or say why not] ");
    let answer = read_line(&escape_hidden(&prompt))
        .ok()
        .flatten()
        .unwrap_or_default();
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Decision::Approve,
        "n" | "no" => Decision::Deny(String::new()),
        _ => Decision::Deny(answer),
    }
}

/// Blocks, which is fine while nothing else has to run. `None` at the end of input.
fn read_line(prompt: &str) -> io::Result<Option<String>> {
    eprint!("{prompt}");
    let line = io::stdin().lines().next().transpose()?;
    Ok(line.map(|line| line.trim().to_owned()))
}
