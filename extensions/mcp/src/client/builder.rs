use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::process::Command;

use super::error::ClientError;
use super::handle::Client;
use super::question::{Answer, Question};
use super::session::Session;
use super::settings::Settings;
use super::transport::endpoint::Endpoint;
use super::transport::target::Target;

/// The settings of a [`Client`]'s connection.
///
/// ```
/// use std::time::Duration;
///
/// # /// List the shelves in the library.
/// # #[tool_runtime::tool(read_only)] fn shelves() -> &'static str { "Poetry, Maps" }
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let registry = tool_runtime::Registry::new(tool_runtime::tools![shelves])?;
/// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
/// # let url = listening.url().to_owned();
/// # tokio::spawn(listening.serve());
/// # let token = "a-token";
/// let client = tool_mcp::Client::builder()
///     .name("my-agent")
///     .header("Authorization", format!("Bearer {token}"))
///     .timeout(Duration::from_secs(10))
///     .connect(url)
///     .await?;
/// assert_eq!(client.protocol_version(), "2026-07-28");
/// # Ok(()) }
/// ```
#[derive(Default)]
#[must_use]
pub struct ClientBuilder {
    settings: Settings,
    headers: Vec<(String, String)>,
    inherit_env: bool,
}

impl Client {
    /// For headers, limits, or a handler of the server's questions.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }

    /// [`ClientBuilder::spawn`], with the default settings.
    ///
    /// # Errors
    /// If the server does not start.
    pub async fn spawn(command: impl Into<Command>) -> Result<Self, ClientError> {
        Self::builder().spawn(command).await
    }

    /// [`ClientBuilder::connect`], with the default settings.
    ///
    /// # Errors
    /// If the URL is not valid, or the server does not answer.
    pub async fn connect(url: impl AsRef<str>) -> Result<Self, ClientError> {
        Self::builder().connect(url).await
    }
}

impl ClientBuilder {
    /// Sends this header with every HTTP request. Its value appears in no error or log.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Gives a child all of this program's environment, secrets included.
    pub fn inherit_env(mut self, inherit: bool) -> Self {
        self.inherit_env = inherit;
        self
    }

    /// How long a request may go with neither an answer nor progress. The default is 60 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = timeout;
        self
    }

    /// How long a call, or the whole list, may take whatever its progress. The default is 30 minutes.
    pub fn max_duration(mut self, duration: Duration) -> Self {
        self.settings.max_duration = duration;
        self
    }

    /// The most bytes in one message, or in the whole list. The default is 64 MiB.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.settings.max_bytes = bytes;
        self
    }

    /// The name that the server is given for this client.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.name = name.into();
        self
    }

    /// Puts the server's questions to a person. Without a handler they are declined.
    ///
    /// If [`Question::tool`] is known, the handler runs inside that call's future, and so sees its
    /// task-local values. It is dropped if the call ends first. No timeout of the client's runs meanwhile.
    ///
    /// ```
    /// use serde_json::{Map, json};
    /// use tool_mcp::{Answer, Client};
    ///
    /// # /// Empty the bin.
    /// # #[tool_runtime::tool(destructive, confirm)] fn empty_bin() -> &'static str { "Emptied." }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::builder().tools(tool_runtime::tools![empty_bin]).single_user().build()?;
    /// # let listening = tool_mcp::Server::new(registry, ()).bind(0).await?;
    /// # let url = listening.url().to_owned();
    /// # tokio::spawn(listening.serve());
    /// # async fn person_approves(_: &str) -> bool { true }
    /// // The server at `url` asks for confirmation of `empty_bin`, with one checkbox.
    /// let client = Client::builder()
    ///     .on_question(|question| async move {
    ///         match person_approves(question.message()).await {
    ///             true => Answer::Accept(Map::from_iter([("approve".into(), true.into())])),
    ///             false => Answer::Decline,
    ///         }
    ///     })
    ///     .connect(url)
    ///     .await?;
    /// let result = client.call("empty_bin", &json!({})).await?;
    /// assert_eq!(result["content"][0]["text"], "Emptied.");
    /// # Ok(()) }
    /// ```
    pub fn on_question<F, R>(mut self, handler: F) -> Self
    where
        F: Fn(Question) -> R + Send + Sync + 'static,
        R: Future<Output = Answer> + Send + 'static,
    {
        self.settings.on_question = Some(Arc::new(move |question| handler(question).boxed()));
        self
    }

    /// Starts a server on stdio, from a `Command` of the standard library or of tokio.
    ///
    /// The child gets the variables that were set on `command`, and only the few others that any
    /// program needs, such as `PATH` and `HOME`.
    ///
    /// ```no_run
    /// # async fn run() -> Result<(), tool_mcp::ClientError> {
    /// let mut command = std::process::Command::new("python");
    /// command.arg("server.py").env("TICKETS_DB", "tickets.db");
    /// let client = tool_mcp::Client::builder().spawn(command).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the server does not start. The error has the end of its stderr.
    pub async fn spawn(mut self, command: impl Into<Command>) -> Result<Client, ClientError> {
        let command = command.into();
        for value in command.as_std().get_envs().filter_map(|(_, value)| value) {
            self.settings.secrets.add(&value.to_string_lossy(), 8);
        }
        let target = Target::command(command, self.inherit_env);
        self.open(target).await
    }

    /// Connects to a server on streamable HTTP.
    ///
    /// # Errors
    /// If the URL or a header is not valid, or the server does not answer.
    pub async fn connect(mut self, url: impl AsRef<str>) -> Result<Client, ClientError> {
        let endpoint = Endpoint::new(url.as_ref(), &self.headers, &mut self.settings.secrets)?;
        self.open(Target::Url(Box::new(endpoint))).await
    }

    async fn open(self, target: Target) -> Result<Client, ClientError> {
        let (session, warning) = Session::open(target, self.settings).await?;
        Ok(Client::new(session, warning))
    }
}

// The headers may hold secrets.
impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder").finish_non_exhaustive()
    }
}
