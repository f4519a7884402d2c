use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::build::build;
use super::built::Registry;
use crate::catalog::Config;
use crate::dispatch::Handlers;
use crate::error::BuildError;
use crate::hook::{CheckedCall, Guard, Hook, Verdict};
use crate::store::Store;
use crate::tool::{Definitions, Tools};

/// Collects tools and settings for a [`Registry`].
#[must_use]
pub struct RegistryBuilder<C = ()> {
    sets: Vec<Definitions>,
    config: Config,
    handlers: Handlers<C>,
}

impl<C> Registry<C> {
    /// A registry of `tools`, with the default settings.
    ///
    /// # Errors
    /// As [`RegistryBuilder::build`].
    pub fn new(tools: impl Into<Tools<C>>) -> Result<Self, BuildError> {
        Self::builder().tools(tools).build()
    }

    /// Starts a registry with several sets of tools, or with other settings.
    pub fn builder() -> RegistryBuilder<C> {
        RegistryBuilder {
            sets: Vec::new(),
            config: Config::default(),
            handlers: Handlers {
                tools: Vec::new(),
                hooks: Vec::new(),
                scope: None,
            },
        }
    }
}

impl<C> RegistryBuilder<C> {
    /// Adds tools, after those already added.
    pub fn tools(mut self, tools: impl Into<Tools<C>>) -> Self {
        let Tools {
            definitions,
            handlers: mut functions,
        } = tools.into();
        self.sets.push(definitions);
        self.handlers.tools.append(&mut functions);
        self
    }

    /// Whether mistakes that can mean only one thing are repaired. On by default.
    pub fn repair(mut self, repair: bool) -> Self {
        self.config.repair = repair;
        self
    }

    /// Shows the model the first 200 characters of an error's hidden cause. For development only.
    pub fn reveal_errors(mut self, reveal: bool) -> Self {
        self.config.reveal_errors = reveal;
        self
    }

    /// The most bytes of arguments that a call may have; 4 MiB by default.
    pub fn max_argument_bytes(mut self, bytes: usize) -> Self {
        self.config.max_argument_bytes = bytes;
        self
    }

    /// How deep arguments may nest, from 1 to 128; 64 by default.
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.config.max_depth = depth;
        self
    }

    /// How many read-only calls of one [`call_all`](Registry::call_all) run together; 8 by default.
    pub fn max_concurrency(mut self, calls: usize) -> Self {
        self.config.max_concurrency = calls;
        self
    }

    /// How many `blocking` calls have a thread at once; 512 by default. The rest wait, within their timeout.
    pub fn max_blocking_threads(mut self, threads: usize) -> Self {
        self.config.max_blocking_threads = threads;
        self
    }

    /// The timeout of each async or `blocking` tool that has none of its own. Off by default.
    /// A plain sync tool cannot be interrupted.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.config.timeout = Some(timeout);
        self
    }

    /// The most characters of a result, for each tool that has no `max_output`; 16,000 by default.
    pub fn max_output(mut self, characters: usize) -> Self {
        self.config.max_output = characters;
        self
    }

    /// Adds a hook, after those already added.
    pub fn hook(mut self, hook: impl Hook<C>) -> Self
    where
        C: 'static,
    {
        self.handlers.hooks.push(Box::new(hook));
        self
    }

    /// The timeout of each `before` and `after`, which refuses the call or withholds its result. Off by default.
    pub fn hook_timeout(mut self, timeout: Duration) -> Self {
        self.config.hook_timeout = Some(timeout);
        self
    }

    /// Adds a hook that only decides whether a call may run.
    pub fn guard(self, guard: impl Fn(&C, &CheckedCall) -> Verdict + Send + Sync + 'static) -> Self
    where
        C: 'static,
    {
        self.hook(Guard(guard))
    }

    /// Says whose call it is, so that no caller gets another's tokens or results. `confirm`, `once`,
    /// [`Verdict::Ask`] and [`Call::with_key`](crate::Call::with_key) need this or [`single_user`](Self::single_user).
    pub fn scope(mut self, scope: impl Fn(&C) -> String + Send + Sync + 'static) -> Self {
        self.handlers.scope = Some(Box::new(scope));
        self
    }

    /// Puts every call in one scope: for a program that serves one person.
    pub fn single_user(self) -> Self {
        self.scope(|_| String::new())
    }

    /// Where tokens and run-once records are kept; a [`MemoryStore`](crate::store::MemoryStore) by default.
    pub fn store(mut self, store: impl Store + 'static) -> Self {
        self.config.store = Arc::new(store);
        self
    }

    /// How long a person has to decide on a pending call; 15 minutes by default.
    pub fn confirmation_ttl(mut self, ttl: Duration) -> Self {
        self.config.confirmation_ttl = ttl;
        self
    }

    /// Writes the declarations and compiles their schemas.
    ///
    /// # Errors
    /// Every mistake found, with the tool that has it: a bad or repeated name, a schema that
    /// cannot be declared or enforced, or a default or example that its own schema refuses.
    pub fn build(self) -> Result<Registry<C>, BuildError> {
        Ok(Registry {
            view: build(self.sets, self.config, self.handlers.scope.is_some())?,
            handlers: Arc::new(self.handlers),
        })
    }
}

impl<C> fmt::Debug for RegistryBuilder<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RegistryBuilder")
            .field("tools", &self.sets)
            .finish_non_exhaustive()
    }
}
