//! A streaming agent loop, against any endpoint that speaks OpenAI's Chat Completions.

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use futures_util::StreamExt;
use serde_json::{Value, json};
use shop::Session;
use sse_stream::SseStream;
use tool_providers::{Format, Wire};
use tool_runtime::{Decision, Pending, Registry, escape_hidden};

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
    let mut chat = Chat {
        client: reqwest::Client::new(),
        wire: Wire::new(Format::OpenAiChat, registry.declarations())?,
        registry,
        session,
        options: &options,
        messages: Vec::new(),
    };
    if let Some(request) = &options.request {
        return chat.answer(request).await;
    }
    while let Some(line) = read_line("> ")? {
        if !line.is_empty()
            && let Err(error) = chat.answer(&line).await
        {
            eprintln!("Error: {}", escape_hidden(&format!("{error:#}")));
        }
    }
    Ok(())
}

struct Chat<'a> {
    client: reqwest::Client,
    wire: Wire,
    registry: Registry<Session>,
    session: Session,
    options: &'a Options,
    messages: Vec<Value>,
}

impl Chat<'_> {
    /// Runs the model's calls until it replies without one.
    async fn answer(&mut self, request: &str) -> Result<()> {
        let message = json!({"role": "user", "content": request});
        self.messages.push(message);
        for _ in 0..self.options.max_turns {
            let (response, spoke) = self.complete().await.context("the model's reply failed")?;
            let calls = self.wire.calls(&response)?;
            // Some servers send nothing at all when the model calls a tool that does not exist.
            ensure!(
                spoke || !calls.is_empty(),
                "the model's reply was empty; try other words"
            );

            let mut outcomes = self.registry.call_all(&self.session, calls).await;
            for outcome in &mut outcomes {
                if let Some(pending) = outcome.pending() {
                    let (token, decision) = (pending.token(), ask(pending));
                    *outcome = self.registry.resume(&self.session, token, decision).await;
                }
                eprintln!(
                    "{}",
                    escape_hidden(&format!("[{}] {}", outcome.tool(), outcome.text()))
                );
            }
            self.messages.extend(self.wire.reply(&response, &outcomes)?);
            if outcomes.is_empty() {
                return Ok(());
            }
        }
        let turns = self.options.max_turns;
        bail!("the model was still calling tools after {turns} turns; --max-turns allows more")
    }

    /// Prints one reply as it arrives. Gives the whole response, and whether it had any text.
    async fn complete(&self) -> Result<(Value, bool)> {
        let mut request = json!({
            "model": self.options.model,
            "messages": self.messages,
            "tools": self.wire.tools(),
            "stream": true,
        });
        if let Some(temperature) = self.options.temperature {
            request["temperature"] = temperature.into();
        }
        let base = self.options.url.trim_end_matches('/');
        let mut post = self.client.post(format!("{base}/chat/completions"));
        if let Ok(key) = std::env::var("OPENAI_API_KEY") {
            post = post.bearer_auth(key);
        }
        let response = post.json(&request).send().await?;
        if !response.status().is_success() {
            let body = response.text().await?;
            bail!("{body}");
        }
        let mut events = Box::pin(SseStream::from_bytes_stream(response.bytes_stream()));
        let (mut stream, mut spoke) = (self.wire.stream(), false);
        while let Some(event) = events.next().await.transpose()? {
            let Some(data) = event.data.filter(|data| data.as_str() != "[DONE]") else {
                continue;
            };
            let chunk: Value = serde_json::from_str(&data)?;
            let text = stream.push(&chunk)?;
            spoke |= !text.trim().is_empty();
            // Escape sequences in a model's text could hide or redraw the approval prompt.
            write!(io::stdout(), "{}", escape_hidden(&text))?;
            io::stdout().flush()?;
        }
        if spoke {
            writeln!(io::stdout())?;
        }
        Ok((stream.finish()?, spoke))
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
