use std::fmt;
use std::process::Command;

use super::error::ConfigError;
use super::transport::Transport;
use crate::client::{Client, ClientBuilder, ClientError, ClientErrorKind};

/// One server of a [`Config`](crate::Config).
///
/// You can inspect it before you [`start`](Self::start) it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join(".mcp.json");
/// let text = r#"{"mcpServers": {
///     "git": {"command": "mcp-server-git", "disabledTools": ["git_reset"]},
///     "wiki": {"type": "sse", "url": "https://wiki.example.com/sse"}
/// }}"#;
/// std::fs::write(&path, text)?;
///
/// let config = tool_mcp::Config::read(&path)?;
/// let [git, wiki] = config.servers() else { panic!() };
/// assert_eq!(git.command().unwrap().get_program(), "mcp-server-git");
/// assert_eq!(git.ignored_keys(), ["disabledTools"]);
/// assert!(wiki.error().unwrap().to_string().contains("SSE transport is not supported"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ConfiguredServer {
    pub(super) name: String,
    pub(super) transport: Result<Transport, ConfigError>,
    pub(super) ignored_keys: Vec<String>,
}

impl ConfiguredServer {
    /// Its key in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Starts the server or connects to it, with the settings of `builder`.
    ///
    /// # Errors
    /// If it has an [`error`](Self::error), does not start, or does not answer.
    pub async fn start(&self, builder: ClientBuilder) -> Result<Client, ClientError> {
        match &self.transport {
            Ok(Transport::Stdio(program)) => builder.spawn(program.command()).await,
            Ok(Transport::Http { url, headers }) => {
                let add = |builder: ClientBuilder, (name, value): &(String, String)| {
                    builder.header(name, value)
                };
                headers.iter().fold(builder, add).connect(url).await
            }
            Err(error) => Err(ClientError::new(
                ClientErrorKind::InvalidSetting,
                error.to_string(),
            )),
        }
    }

    /// What keeps it from being started, such as a variable that is not set.
    pub fn error(&self) -> Option<&ConfigError> {
        self.transport.as_ref().err()
    }

    /// What [`start`](Self::start) would run, if the server is on stdio.
    pub fn command(&self) -> Option<Command> {
        match &self.transport {
            Ok(Transport::Stdio(program)) => Some(program.command()),
            _ => None,
        }
    }

    /// Where [`start`](Self::start) would connect, if the server is on HTTP.
    pub fn url(&self) -> Option<&str> {
        match &self.transport {
            Ok(Transport::Http { url, .. }) => Some(url),
            _ => None,
        }
    }

    /// The keys of its entry that have no effect here, such as `disabledTools` or `oauth`.
    pub fn ignored_keys(&self) -> &[String] {
        &self.ignored_keys
    }
}

// Arguments, variables, the URL and headers may all hold secrets.
impl fmt::Debug for ConfiguredServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConfiguredServer")
            .field("name", &self.name)
            .field("error", &self.error())
            .finish_non_exhaustive()
    }
}
