//! An MCP server that the command line names, and its client for code that blocks.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;
use tokio::runtime::Runtime;
use tool_mcp::{Answer, Client, ClientBuilder, ClientError, ClientErrorKind};
use tool_runtime::Declaration;

use crate::reply::Reply;
use crate::terminal::{WARNING, eprint, paint};

#[derive(Clone, Default, clap::Args)]
pub(crate) struct HeaderArgs {
    /// Send this header to each MCP server that is given by its URL
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
}

// A header may hold a secret.
impl std::fmt::Debug for HeaderArgs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HeaderArgs").finish_non_exhaustive()
    }
}

impl HeaderArgs {
    /// Refuses headers that would go to none of `servers`.
    pub(crate) fn check<'a>(
        &self,
        servers: impl IntoIterator<Item = &'a String>,
    ) -> anyhow::Result<()> {
        ensure!(
            self.header.is_empty() || servers.into_iter().any(|server| is_url(server)),
            "--header is for a server on HTTP; give its URL with --mcp"
        );
        Ok(())
    }
}

pub(crate) fn is_url(text: &str) -> bool {
    let scheme = text.trim_start().split_once("://");
    scheme.is_some_and(|(scheme, _)| ["http", "https"].contains(&&*scheme.to_lowercase()))
}

/// Connects to what `--mcp` names: a URL, or a command.
pub(crate) async fn connect(
    mut client: ClientBuilder,
    server: &str,
    headers: &HeaderArgs,
) -> anyhow::Result<Client> {
    if is_url(server) {
        for header in &headers.header {
            // clap would repeat a value that it refuses, and this one may be a token.
            let (name, value) = header
                .split_once(':')
                .context("write --header as 'Name: value'")?;
            client = client.header(name, value);
        }
        return client.connect(server).await.map_err(explain);
    }
    // On Windows a backslash is part of a path, not an escape.
    let escaped = if cfg!(windows) {
        server.replace('\\', "\\\\")
    } else {
        server.to_owned()
    };
    let words = shlex::split(&escaped).context("the --mcp command has an unclosed quote")?;
    let (program, arguments) = words.split_first().context("the --mcp command is empty")?;
    let mut command = Command::new(program);
    command.args(arguments);
    client.spawn(command).await.map_err(|error| {
        if error.kind() == ClientErrorKind::InvalidSetting {
            anyhow!("{error}; --mcp takes a program and its arguments with no shell syntax, or a URL that starts with http:// or https://")
        } else {
            explain(error)
        }
    })
}

fn builder(timeout: Duration) -> ClientBuilder {
    // The command is the user's own, so it runs as it would from their shell.
    let client = Client::builder().name("toolcheck").inherit_env(true);
    (client.timeout(timeout)).max_duration(timeout.saturating_mul(30))
}

/// A connection for one trial of a task, which answers the server's requests for approval.
pub(crate) async fn connect_for_task(
    server: &str,
    headers: &HeaderArgs,
    timeout: Duration,
    approves: bool,
) -> anyhow::Result<Client> {
    let client = builder(timeout).on_question(move |question| {
        let answer = approval(question.schema()).filter(|_| approves);
        std::future::ready(answer.unwrap_or(Answer::Decline))
    });
    Ok(connect(client, server, headers).await?.trust_hints(true))
}

/// Says yes to a form that has no field, or one checkbox. Any other asks for more than an approval.
fn approval(form: &Value) -> Option<Answer> {
    let fields = form["properties"].as_object().cloned().unwrap_or_default();
    let is_approval = fields.len() <= 1 && fields.values().all(|field| field["type"] == "boolean");
    let ticked = fields.into_iter().map(|(name, _)| (name, true.into()));
    is_approval.then(|| Answer::Accept(ticked.collect()))
}

fn explain(error: ClientError) -> anyhow::Error {
    let advice = match error.kind() {
        ClientErrorKind::Timeout => "; if it is only slow, raise --mcp-timeout",
        ClientErrorKind::Unauthorized => "; give one with --header 'Authorization: Bearer TOKEN'",
        _ => "",
    };
    anyhow!("{}{advice}{}", error.message(), error.last_lines())
}

/// A running server, which ends when this is dropped.
pub(crate) struct Remote {
    client: Client,
    runtime: Runtime,
}

impl Remote {
    pub(crate) fn start(
        server: &str,
        headers: &HeaderArgs,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        // A thread of its own answers the server's pings between requests.
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime = runtime.worker_threads(1).enable_all().build()?;
        let client = runtime.block_on(connect(builder(timeout), server, headers))?;
        if let Some(warning) = client.warning() {
            eprint(&format!("{}: {warning}", paint(WARNING, "note")));
        }
        Ok(Self { client, runtime })
    }

    pub(crate) fn list(&self) -> anyhow::Result<Vec<Declaration>> {
        let tools = self.runtime.block_on(self.client.list()).map_err(explain)?;
        tool_review::read_value(&tools.into()).context("the server's tools")
    }

    /// Fails only if no answer came; a tool's own failure is a [`Reply`].
    pub(crate) fn call(&self, name: &str, arguments: &Value) -> anyhow::Result<Reply> {
        match self.runtime.block_on(self.client.call(name, arguments)) {
            Ok(result) => Reply::read(result),
            // Many servers refuse bad arguments this way, and hosts pass that on to the model.
            Err(error) if error.kind() == ClientErrorKind::Refused => Ok(Reply {
                text: error.message().to_owned(),
                is_error: true,
                result: None,
            }),
            Err(error) => Err(explain(error)),
        }
    }

    /// Ends the session, and quotes the last lines that the server wrote outside the protocol.
    pub(crate) fn finish(&self) -> String {
        self.runtime.block_on(self.client.close());
        self.client.last_lines()
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.finish();
    }
}
