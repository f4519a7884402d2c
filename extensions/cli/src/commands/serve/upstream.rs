//! Starts the servers behind this one, and reports those that fail.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures_util::future::join_all;
use serde_json::json;
use tool_mcp::{Answer, Client, ClientBuilder, Config, ConfiguredServer, ask_client};
use tool_runtime::{Declaration, Tools};
use tool_schema::text::{escape_line, list};

use super::arguments::Arguments;
use crate::remote::connect;
use crate::terminal::warn;

pub(super) struct Upstreams {
    pub(super) servers: Vec<Upstream>,
    pub(super) all_started: bool,
}

pub(super) struct Upstream {
    pub(super) client: Client,
    pub(super) prefix: String,
    /// The names under which its tools are served.
    pub(super) names: HashSet<String>,
    tools: Tools,
    /// What goes before a warning about it.
    label: String,
}

impl Upstreams {
    pub(super) async fn start(
        arguments: &Arguments,
        pinned: Option<Vec<Declaration>>,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        arguments.headers.check(&arguments.mcp)?;
        let mut upstreams = match (&arguments.mcp, &arguments.config) {
            (Some(server), _) => {
                // The command is the user's own, so it runs as it would from their shell.
                let client = connect(
                    builder(timeout).inherit_env(true),
                    server,
                    &arguments.headers,
                )
                .await?;
                let server = Upstream::new(client, "", String::new(), arguments, pinned).await?;
                Self {
                    servers: vec![server],
                    all_started: true,
                }
            }
            (None, Some(file)) => Self::configured(file, arguments, pinned, timeout).await?,
            (None, None) => bail!("give --mcp or --config"),
        };
        upstreams.leave_out_clashes();
        Ok(upstreams)
    }

    async fn configured(
        file: &Path,
        arguments: &Arguments,
        pinned: Option<Vec<Declaration>>,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let config = Config::read(file)?;
        let listed = config.servers();
        ensure!(
            !listed.is_empty(),
            "{}: it has no server that is enabled",
            file.display()
        );
        let prefixes: Vec<_> = listed.iter().map(|server| prefix(server.name())).collect();
        let start = async |server: &ConfiguredServer, prefix: &str| {
            let label = format!("server `{}`", escape_line(server.name()));
            if !server.ignored_keys().is_empty() {
                let keys = list(
                    server
                        .ignored_keys()
                        .iter()
                        .map(|key| format!("`{}`", escape_line(key))),
                );
                warn(&format!("{label}: these keys are ignored: {keys}"));
            }
            let started = async {
                let pinned = pinned
                    .as_deref()
                    .map(|all| pins_of(prefix, &prefixes, all))
                    .transpose()?;
                let client = server.start(builder(timeout)).await?;
                Upstream::new(client, prefix, format!("{label}: "), arguments, pinned).await
            };
            (started.await)
                .inspect_err(|error| warn(&format!("{label} is left out: {error:#}")))
                .ok()
        };
        let started = join_all(
            listed
                .iter()
                .zip(&prefixes)
                .map(|(server, prefix)| start(server, prefix)),
        )
        .await;
        let servers: Vec<_> = started.into_iter().flatten().collect();
        ensure!(
            !servers.is_empty(),
            "{}: none of its servers started",
            file.display()
        );
        Ok(Self {
            all_started: servers.len() == listed.len(),
            servers,
        })
    }

    /// `git` with `hub_sync` and `git_hub` with `sync` give one name, which the first keeps.
    fn leave_out_clashes(&mut self) {
        let mut taken = HashSet::new();
        for server in &mut self.servers {
            server.tools = std::mem::take(&mut server.tools).retain(|name| {
                if !taken.insert(name.to_owned()) {
                    warn(&format!("{}tool `{name}` is left out: an earlier server's tool has that name; rename one of the servers", server.label));
                    return false;
                }
                server.names.insert(name.to_owned())
            });
        }
    }

    pub(super) fn take_tools(&mut self) -> Tools {
        (self.servers.iter_mut())
            .map(|server| std::mem::take(&mut server.tools))
            .collect()
    }

    pub(super) async fn close(&self) {
        join_all(self.servers.iter().map(|server| server.client.close())).await;
    }
}

impl Upstream {
    async fn new(
        client: Client,
        prefix: &str,
        label: String,
        arguments: &Arguments,
        pinned: Option<Vec<Declaration>>,
    ) -> anyhow::Result<Self> {
        let mut client = client.prefix(prefix).trust_hints(arguments.keeps_hints());
        if let Some(pinned) = pinned {
            client = client.pin(pinned);
        }
        let tools = client.tools().await?;
        for tool in client.left_out() {
            warn(&format!("{label}{tool}"));
        }
        Ok(Self {
            client,
            prefix: prefix.to_owned(),
            names: HashSet::new(),
            tools,
            label,
        })
    }
}

fn builder(timeout: Duration) -> ClientBuilder {
    let builder = Client::builder()
        .name("toolcheck")
        .timeout(timeout)
        .max_duration(timeout.saturating_mul(30));
    builder.on_question(async |question| {
        if question.tool().is_none() {
            warn("a server's question is declined, since it could be for any of several calls, or for none");
            return Answer::Decline;
        }
        ask_client(question).await
    })
}

/// A server may have any name, but a tool may not.
fn prefix(server: &str) -> String {
    let name = server
        .trim()
        .replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
    match name.starts_with(|it: char| it.is_ascii_digit() || it == '-') {
        true => format!("_{name}_"),
        false => format!("{name}_"),
    }
}

/// The pinned tools whose longest prefix is `prefix`, under their server's names for them.
fn pins_of(
    prefix: &str,
    prefixes: &[String],
    pinned: &[Declaration],
) -> anyhow::Result<Vec<Declaration>> {
    let own = pinned.iter().filter_map(|tool| {
        let name = tool.name().strip_prefix(prefix)?;
        let is_anothers = (prefixes.iter())
            .any(|other| other.len() > prefix.len() && tool.name().starts_with(other));
        let mut renamed = (!is_anothers).then(|| json!(tool))?;
        renamed["name"] = name.into();
        Some(serde_json::from_value(renamed).context("the pinned list"))
    });
    own.collect()
}
