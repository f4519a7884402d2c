//! The settings that an application's chats share.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tool_conversation::Policy;
use tool_providers::{Calling, Format};
use tool_runtime::Registry;

/// A registry, a model API's format and the rules of the loop. Make one at start-up, and a
/// [`Chat`](crate::Chat) for each conversation. It is cheap to clone.
///
/// ```
/// use tool_agent::{Agent, Format, Policy};
/// use tool_runtime::{Registry, tool, tools};
///
/// /// Count the orders that have not been shipped.
/// #[tool(read_only)]
/// fn count_open_orders() -> u32 {
///     7
/// }
///
/// let registry: Registry = Registry::new(tools![count_open_orders])?;
/// let agent = Agent::new(registry, Format::OpenAiChat)
///     .system("You help a shop's staff.")
///     .policy(Policy::new().max_calls(20))
///     .max_turns(10);
/// let (first, second) = (agent.chat(), agent.chat());
/// assert_ne!(first.state().id(), second.state().id());
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
pub struct Agent<C = ()> {
    pub(crate) registry: Registry<C>,
    pub(crate) settings: Settings,
}

#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub(crate) format: Format,
    pub(crate) system: Option<Arc<str>>,
    pub(crate) calling: Calling,
    pub(crate) cache: bool,
    pub(crate) policy: Policy,
    pub(crate) max_turns: u32,
    pub(crate) lease: Duration,
    pub(crate) claim_ttl: Duration,
}

impl<C> Agent<C> {
    /// An agent that offers the tools of `registry`, which may be a view, to a model that speaks `format`.
    pub fn new(registry: Registry<C>, format: Format) -> Self {
        let settings = Settings {
            format,
            system: None,
            calling: Calling::Native,
            cache: false,
            policy: Policy::new(),
            max_turns: 60,
            lease: Duration::from_secs(60),
            claim_ttl: Duration::from_secs(24 * 60 * 60),
        };
        Self { registry, settings }
    }

    /// Sets the system prompt. It is not part of a chat's state, so a restored chat gets the current one.
    #[must_use]
    pub fn system(mut self, text: impl Into<String>) -> Self {
        self.settings.system = Some(text.into().into());
        self
    }

    /// Sets how tools are offered, and whether calls are read from a reply's text.
    #[must_use]
    pub fn calling(mut self, calling: Calling) -> Self {
        self.settings.calling = calling;
        self
    }

    /// Marks the tool list for Anthropic's and Bedrock's prompt caches. It is off by default.
    #[must_use]
    pub fn cache(mut self, cache: bool) -> Self {
        self.settings.cache = cache;
        self
    }

    /// Sets the limits on calls, and the tools that must be searched for.
    #[must_use]
    pub fn policy(mut self, policy: Policy) -> Self {
        self.settings.policy = policy;
        self
    }

    /// The most replies of the model to one message of the user; 60 by default. The calls of the
    /// last one do not run, since the model would never read their results.
    #[must_use]
    pub fn max_turns(mut self, turns: u32) -> Self {
        self.settings.max_turns = turns;
        self
    }

    /// How long a run keeps other runs of its chat out, counted from its latest step; a minute by
    /// default. After a crash, the chat can go on once this has passed.
    #[must_use]
    pub fn lease(mut self, time: Duration) -> Self {
        self.settings.lease = time;
        self
    }

    /// How long the store remembers a chat's turns and writes, counted from its latest step; a day by
    /// default. After that, an old copy of the state can start a write again.
    #[must_use]
    pub fn claim_ttl(mut self, time: Duration) -> Self {
        self.settings.claim_ttl = time;
        self
    }
}

impl<C> Clone for Agent<C> {
    fn clone(&self) -> Self {
        Self {
            registry: self.registry.clone(),
            settings: self.settings.clone(),
        }
    }
}

impl<C> fmt::Debug for Agent<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("registry", &self.registry)
            .field("settings", &self.settings)
            .finish()
    }
}
