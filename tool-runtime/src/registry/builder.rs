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

/// Collects the tools, hooks and settings of a [`Registry`]. Start with [`Registry::builder`].
///
/// ```
/// use std::time::Duration;
/// use tool_runtime::{Registry, tool, tools};
/// # /// Tell the time.
/// # #[tool(read_only)] fn get_time() {}
/// # /// List the notes.
/// # #[tool(read_only)] fn list_notes() {}
///
/// let registry: Registry = Registry::builder()
///     .tools(tools![get_time])
///     .tools(tools![list_notes].prefix("office_"))
///     .timeout(Duration::from_secs(30))
///     .max_output(4_000)
///     .build()?;
/// assert_eq!(registry.declarations()[1].name(), "office_list_notes");
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
#[must_use]
pub struct RegistryBuilder<C = ()> {
    sets: Vec<Definitions>,
    config: Config,
    handlers: Handlers<C>,
}

impl<C> Registry<C> {
    /// Builds a registry of `tools`, with the default settings.
    ///
    /// ```
    /// use tool_runtime::{Registry, tool, tools};
    ///
    /// /// Tell the time in UTC.
    /// #[tool(read_only)]
    /// fn get_time() -> &'static str {
    ///     "12:00"
    /// }
    ///
    /// // Name the type if no later call shows the compiler what the context is. Here it is `()`.
    /// let registry: Registry = Registry::new(tools![get_time])?;
    /// assert!(registry.declaration("get_time").is_some());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// The same as [`RegistryBuilder::build`]. A tool with `confirm` or `once` is an error here, because it needs a
    /// [scope](RegistryBuilder::scope), which only the builder can set.
    pub fn new(tools: impl Into<Tools<C>>) -> Result<Self, BuildError> {
        Self::builder().tools(tools).build()
    }

    /// Starts a [`RegistryBuilder`], for a registry with hooks, several sets of tools, or other settings.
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

    /// Sets whether a mistake that can mean only one thing, such as `"5"` for a number, is repaired. On by default.
    ///
    /// When it is off, such a call is refused. [`RepairKind`](crate::RepairKind) lists the repairs.
    pub fn repair(mut self, repair: bool) -> Self {
        self.config.repair = repair;
        self
    }

    /// Shows the model the first 200 characters of an error's hidden cause. Off by default.
    ///
    /// Use it only in development, since a cause may hold secrets.
    pub fn reveal_errors(mut self, reveal: bool) -> Self {
        self.config.reveal_errors = reveal;
        self
    }

    /// Sets the largest size of a call's arguments, in bytes. The default is 4 MiB.
    pub fn max_argument_bytes(mut self, bytes: usize) -> Self {
        self.config.max_argument_bytes = bytes;
        self
    }

    /// Sets how deeply arguments may nest, from 1 to 128. The default is 64.
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.config.max_depth = depth;
        self
    }

    /// Sets how many read-only calls of one [`call_all`](Registry::call_all) run at once. The default is 8.
    pub fn max_concurrency(mut self, calls: usize) -> Self {
        self.config.max_concurrency = calls;
        self
    }

    /// Sets how many calls to `blocking` tools may each have a thread at once. The default is 512.
    ///
    /// Further calls wait for a thread, and the wait counts towards their timeout.
    pub fn max_blocking_threads(mut self, threads: usize) -> Self {
        self.config.max_blocking_threads = threads;
        self
    }

    /// Sets the timeout of each async or `blocking` tool that has none of its own. By default there is none.
    ///
    /// It does not apply to any other sync tool, which cannot be interrupted.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tool_runtime::{ErrorKind, Registry, tool, tools};
    /// /// Wait for the printer.
    /// #[tool(read_only)]
    /// async fn wait_for_printer() {
    ///     std::future::pending::<()>().await
    /// }
    ///
    /// # pollster::block_on(async {
    /// let registry = Registry::builder()
    ///     .tools(tools![wait_for_printer])
    ///     .timeout(Duration::from_millis(10))
    ///     .build()?;
    /// let outcome = registry.call(&(), "wait_for_printer", "{}").await;
    /// assert_eq!(outcome.error().unwrap().kind(), ErrorKind::Timeout);
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.config.timeout = Some(timeout);
        self
    }

    /// Sets the longest result, in characters, of each tool that has no `max_output` of its own. The default is 16,000.
    ///
    /// A longer result is truncated, and the model is told what is missing: see [results](crate::manual::results).
    pub fn max_output(mut self, characters: usize) -> Self {
        self.config.max_output = characters;
        self
    }

    /// Adds middleware that runs before and after each call. Hooks run in the order in which they were added.
    ///
    /// [`Hook`] has an example.
    pub fn hook(mut self, hook: impl Hook<C>) -> Self
    where
        C: 'static,
    {
        self.handlers.hooks.push(Box::new(hook));
        self
    }

    /// Sets the timeout of each [`Hook::before`] and [`Hook::after`]. By default there is none.
    ///
    /// If a `before` times out, the call is not run. If an `after` does, the model gets an error in place of the
    /// result.
    pub fn hook_timeout(mut self, timeout: Duration) -> Self {
        self.config.hook_timeout = Some(timeout);
        self
    }

    /// Adds a closure that decides whether each call may run. It is a [`Hook`] with only a sync `before`.
    ///
    /// ```
    /// # use tool_runtime::{Registry, ToolError, Verdict, tool, tools};
    /// # /// Delete the notes.
    /// # #[tool(destructive)] fn delete_notes() {}
    /// struct User {
    ///     is_guest: bool,
    /// }
    ///
    /// # pollster::block_on(async {
    /// let registry = Registry::builder()
    ///     .tools(tools![delete_notes])
    ///     .guard(|user: &User, call| {
    ///         if user.is_guest && !call.declaration().is_read_only() {
    ///             return Verdict::Refuse(ToolError::forbidden("Guests may only read."));
    ///         }
    ///         Verdict::Allow
    ///     })
    ///     .build()?;
    ///
    /// let outcome = registry.call(&User { is_guest: true }, "delete_notes", "{}").await;
    /// assert_eq!(outcome.error().unwrap().message(), "Guests may only read.");
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn guard(self, guard: impl Fn(&C, &CheckedCall) -> Verdict + Send + Sync + 'static) -> Self
    where
        C: 'static,
    {
        self.hook(Guard(guard))
    }

    /// Sets how to tell callers apart, so that none can use another's approval tokens or get another's stored results.
    ///
    /// Return a stable id from the context, such as the user's. `confirm`, `once`, [`Verdict::Ask`] and
    /// [`Call::with_key`](crate::Call::with_key) need this or [`single_user`](Self::single_user).
    ///
    /// ```
    /// # use tool_runtime::{Decision, Registry, tool, tools};
    /// # /// Delete the notes.
    /// # #[tool(destructive, confirm)] fn delete_notes() {}
    /// struct User {
    ///     id: u32,
    /// }
    ///
    /// # pollster::block_on(async {
    /// let registry = Registry::builder()
    ///     .tools(tools![delete_notes]) // It has `confirm`.
    ///     .scope(|user: &User| user.id.to_string())
    ///     .build()?;
    ///
    /// let held = registry.call(&User { id: 1 }, "delete_notes", "{}").await;
    /// let token = held.pending().unwrap().token();
    /// assert!(registry.resume(&User { id: 2 }, token, Decision::Approve).await.is_error());
    /// assert!(!registry.resume(&User { id: 1 }, token, Decision::Approve).await.is_error());
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn scope(mut self, scope: impl Fn(&C) -> String + Send + Sync + 'static) -> Self {
        self.handlers.scope = Some(Box::new(scope));
        self
    }

    /// Puts every call in the same [scope](Self::scope). Use it only in a program that serves one person.
    pub fn single_user(self) -> Self {
        self.scope(|_| String::new())
    }

    /// Sets where pending approvals and idempotency records are kept.
    ///
    /// The default is a [`MemoryStore`](crate::store::MemoryStore), which loses them when the process ends. See
    /// [stores](crate::manual::stores) for the others.
    pub fn store(mut self, store: impl Store + 'static) -> Self {
        self.config.store = Arc::new(store);
        self
    }

    /// Sets how long a person has to decide on a [`Pending`](crate::Pending) call. The default is 15 minutes.
    pub fn confirmation_ttl(mut self, ttl: Duration) -> Self {
        self.config.confirmation_ttl = ttl;
        self
    }

    /// Builds the registry: makes each tool's declaration, and compiles its schema.
    ///
    /// # Errors
    /// A [`BuildError`] that lists every mistake found, with the tool that has it. Examples are a bad or repeated name,
    /// a schema that cannot be declared or enforced, a default or example that its own schema refuses, and `confirm` or
    /// `once` without a [scope](Self::scope).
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
