use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::call::{Arguments, Call, CallOptions, Decision, Outcome, Pending};
use crate::catalog::View;
use crate::declaration::Declaration;
use crate::dispatch::{
    BoundHandlers, Handlers, call_all, call_one, check_call, dispatch_call, preflight, resume,
};
use crate::error::{Diagnostic, ToolError};
use crate::platform::MaybeSend;
use crate::store::Store;

/// A set of tools that is ready for use: it gives their declarations, and runs a model's calls to them.
///
/// Make one at start-up, with [`new`](Self::new) or [`builder`](Self::builder). Send
/// [`declarations`](Self::declarations) to the model, pass each of its calls to [`call`](Self::call), and send back
/// the outcome's [`text`](Outcome::text).
///
/// `C` is the context: a value of yours, such as the signed-in user, that you pass with each call and that tools
/// borrow with `#[context]`. It is `()` if no tool needs one.
///
/// ```
/// use tool_runtime::{Registry, tool, tools};
///
/// struct User {
///     name: String,
/// }
///
/// /// Greet the signed-in user.
/// #[tool(read_only)]
/// fn greet(
///     #[context] user: &User,
///     /// The word to greet them with.
///     greeting: &str,
/// ) -> String {
///     format!("{greeting}, {}!", user.name)
/// }
///
/// # pollster::block_on(async {
/// let registry: Registry<User> = Registry::new(tools![greet])?;
/// assert_eq!(registry.declarations()[0].name(), "greet");
///
/// let user = User { name: "Ada".into() };
/// let outcome = registry.call(&user, "greet", r#"{"greeting": "Hello"}"#).await;
/// assert_eq!(outcome.text(), "Hello, Ada!");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
///
/// A registry is immutable and cheap to clone. Its futures are `Send` and run under any executor. See
/// [dispatch](crate::manual::dispatch) for how a call is checked and run.
pub struct Registry<C = ()> {
    pub(super) view: Arc<View>,
    pub(super) handlers: Arc<Handlers<C>>,
}

impl<C> Registry<C> {
    /// The tools' declarations, to send to the model.
    ///
    /// They are in the order in which the tools were added, and serialize to the same bytes on every run, which keeps
    /// a prompt cache valid. The JSON is MCP's; the crate `tool-providers` converts it for each model API.
    ///
    /// ```
    /// # use tool_runtime::{Registry, serde_json::json, tool, tools};
    /// /// Tell the time in UTC.
    /// #[tool(read_only)]
    /// fn get_time() -> &'static str {
    ///     "12:00"
    /// }
    ///
    /// let registry: Registry = Registry::new(tools![get_time])?;
    /// let list = json!(registry.declarations());
    /// assert_eq!(list[0]["name"], "get_time");
    /// assert_eq!(list[0]["description"], "Tell the time in UTC.");
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    pub fn declarations(&self) -> &[Declaration] {
        &self.view.declarations
    }

    /// The declaration of the tool with this name. `None` if there is no such tool, or this [view](Self::view) hides
    /// it.
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.view.get(name).map(|tool| &tool.declaration)
    }

    /// Mistakes that did not stop the build, such as a parameter type that no call can satisfy.
    ///
    /// Each was also logged once, through `tracing`. A [view](Self::view) gives the warnings of the whole registry.
    /// Assert in a test that there are none:
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Tell the time.
    /// # #[tool(read_only)] fn get_time() {}
    /// let registry: Registry = Registry::new(tools![get_time])?;
    /// assert!(registry.warnings().is_empty(), "{:?}", registry.warnings());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.view.catalog.warnings
    }

    /// The registry's [`Store`], in which an application may keep records of its own.
    ///
    /// It is `None` unless the registry was built with [`scope`](crate::RegistryBuilder::scope) or
    /// [`single_user`](crate::RegistryBuilder::single_user). The scope is not applied to your own keys.
    pub fn store(&self) -> Option<&dyn Store> {
        (self.handlers.scope.is_some()).then_some(&*self.view.catalog.config.store)
    }

    /// A registry with only the tools for which `keep` returns `true`.
    ///
    /// The other tools cannot be called through it, and are never suggested to the model. A view shares the original's
    /// tools, hooks and store, so it is cheap enough to make for each request.
    ///
    /// ```
    /// # use tool_runtime::{ErrorKind, Registry, tool, tools};
    /// # /// List the notes.
    /// # #[tool(read_only)] fn list_notes() {}
    /// # /// Delete the notes.
    /// # #[tool(destructive)] fn delete_notes() {}
    /// # pollster::block_on(async {
    /// let registry = Registry::new(tools![list_notes, delete_notes])?;
    /// let for_guests = registry.view(|tool| tool.name() != "delete_notes");
    /// assert_eq!(for_guests.declarations().len(), 1);
    ///
    /// let outcome = for_guests.call(&(), "delete_notes", "{}").await;
    /// assert_eq!(outcome.error().unwrap().kind(), ErrorKind::UnknownTool);
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    #[must_use]
    pub fn view(&self, mut keep: impl FnMut(&Declaration) -> bool) -> Self {
        Self {
            view: self.view.narrowed(&mut keep),
            handlers: Arc::clone(&self.handlers),
        }
    }

    /// A [view](Self::view) of the tools that are declared `read_only`.
    #[must_use]
    pub fn read_only(&self) -> Self {
        self.view(Declaration::is_read_only)
    }

    /// A [view](Self::view) of the tools that have `tag`.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// /// List the unpaid invoices.
    /// #[tool(read_only, tags("billing"))]
    /// fn list_invoices() {}
    ///
    /// let registry: Registry = Registry::new(tools![list_invoices])?;
    /// assert_eq!(registry.tagged("billing").declarations().len(), 1);
    /// assert!(registry.tagged("shipping").declarations().is_empty());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    #[must_use]
    pub fn tagged(&self, tag: &str) -> Self {
        self.view(|declaration| declaration.tags().any(|own| own == tag))
    }

    fn bind<'a>(&'a self, context: &'a C) -> BoundHandlers<'a, C> {
        BoundHandlers {
            handlers: &self.handlers,
            context,
        }
    }

    /// Validates a call without running it, and returns its arguments, repaired and with their defaults filled in.
    ///
    /// It needs no context, and runs no hook.
    ///
    /// ```
    /// # use tool_runtime::{Registry, serde_json::json, tool, tools};
    /// /// Book seats.
    /// #[tool(writes)]
    /// fn book(
    ///     /// How many seats.
    ///     #[arg(default = 1, range = 1..=8)]
    ///     seats: u8,
    /// ) {
    /// }
    ///
    /// let registry: Registry = Registry::new(tools![book])?;
    /// assert_eq!(registry.check("book", "{}").unwrap(), json!({"seats": 1}));
    /// assert_eq!(registry.check("book", r#"{"seats": "2"}"#).unwrap(), json!({"seats": 2}));
    /// assert!(registry.check("book", r#"{"seats": 9}"#).is_err());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// The error that [`call`](Self::call) would give for an unknown name or invalid arguments.
    pub fn check<'a>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
    ) -> Result<Value, ToolError> {
        check_call(&self.view, name, &arguments.into())
    }
}

impl<C: Sync> Registry<C> {
    /// Validates the arguments, repairs them if it can, and runs the tool called `name`.
    ///
    /// `arguments` is JSON, as a `&str`, a `String`, a `Value` or a `&Value`: see [`Arguments`]. An unknown name, bad
    /// arguments, an error and a panic all end in an [`Outcome`], whose text tells the model what to do next.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// /// Double a number.
    /// #[tool(read_only)]
    /// fn double(
    ///     /// The number.
    ///     #[arg(range = 1..=100)]
    ///     number: u32,
    /// ) -> u32 {
    ///     number * 2
    /// }
    ///
    /// # pollster::block_on(async {
    /// let registry = Registry::new(tools![double])?;
    /// let outcome = registry.call(&(), "double", r#"{"number": 21}"#).await;
    /// assert_eq!(outcome.text(), "42");
    ///
    /// let outcome = registry.call(&(), "double", r#"{"number": 500}"#).await;
    /// assert_eq!(
    ///     outcome.text(),
    ///     "INVALID_ARGUMENTS: double was not run.\n\
    ///      - number: 500 is above the maximum, 100.\n\
    ///      Fix the arguments and call it again."
    /// );
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn call<'a>(
        &'a self,
        context: &'a C,
        name: &'a str,
        arguments: impl Into<Arguments<'a>>,
    ) -> impl Future<Output = Outcome> + MaybeSend + 'a {
        dispatch_call(
            &self.view,
            self.bind(context),
            name,
            arguments.into(),
            &CallOptions::NONE,
        )
    }

    /// Like [`call`](Self::call), but takes a [`Call`], which can carry an id, an idempotency key, a progress callback
    /// and a cancellation token.
    ///
    /// ```
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// # /// Tell the time.
    /// # #[tool(read_only)] fn get_time() -> &'static str { "12:00" }
    /// # pollster::block_on(async {
    /// let registry = Registry::new(tools![get_time])?;
    /// let outcome = registry.call_one(&(), Call::new("get_time", "{}").with_id("call_1")).await;
    /// assert_eq!((outcome.call_id(), outcome.text()), (Some("call_1"), "12:00"));
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn call_one<'a>(
        &'a self,
        context: &'a C,
        call: Call,
    ) -> impl Future<Output = Outcome> + MaybeSend + 'a {
        call_one(&self.view, self.bind(context), call)
    }

    /// Finds out whether a call needs human approval, without running it.
    ///
    /// If it does, the call is stored as [`call`](Self::call) would store it, and the token works with
    /// [`resume`](Self::resume). `None` means that nobody need be asked: the call would run, be replayed or be refused.
    /// The `before` hooks see the call, and the `after` hooks do not.
    ///
    /// Use it to collect all the approvals for a model's turn before any of its calls runs.
    ///
    /// ```
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// /// Delete all the notes.
    /// #[tool(destructive, confirm)]
    /// fn delete_notes() {}
    ///
    /// /// Add an empty note.
    /// #[tool(writes)]
    /// fn add_note() {}
    ///
    /// # pollster::block_on(async {
    /// let registry = Registry::builder().tools(tools![delete_notes, add_note]).single_user().build()?;
    /// assert!(registry.preflight(&(), Call::new("delete_notes", "{}")).await.is_some());
    /// assert!(registry.preflight(&(), Call::new("add_note", "{}")).await.is_none());
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub async fn preflight(&self, context: &C, call: Call) -> Option<Pending> {
        preflight(&self.view, self.bind(context), call).await
    }

    /// Applies a person's [`Decision`] to a [`Pending`] call, and returns the outcome to send to the model.
    ///
    /// An approval runs exactly the stored call, after the hooks have had another chance to refuse it. A token works
    /// once, until it expires, and only in the [scope](crate::RegistryBuilder::scope) that it was made in. Otherwise
    /// nothing runs, and the outcome is an error with the code `confirmation_expired`.
    ///
    /// ```
    /// # use tool_runtime::{Decision, Registry, tool, tools};
    /// /// Delete all the notes.
    /// #[tool(destructive, confirm)]
    /// fn delete_notes() -> &'static str {
    ///     "Deleted."
    /// }
    ///
    /// # pollster::block_on(async {
    /// let registry = Registry::builder().tools(tools![delete_notes]).single_user().build()?;
    /// let held = registry.call(&(), "delete_notes", "{}").await;
    /// let token = held.pending().unwrap().token();
    ///
    /// let done = registry.resume(&(), token, Decision::Approve).await;
    /// assert_eq!(done.text(), "Deleted.");
    ///
    /// let again = registry.resume(&(), token, Decision::Approve).await;
    /// assert_eq!(again.error().unwrap().code(), "confirmation_expired");
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn resume<'a>(
        &'a self,
        context: &'a C,
        token: &'a str,
        decision: Decision,
    ) -> impl Future<Output = Outcome> + MaybeSend + 'a {
        resume(&self.view, self.bind(context), token, decision)
    }

    /// Runs all the calls of one model turn, and returns one outcome for each, in the same order.
    ///
    /// Consecutive read-only calls run concurrently, up to
    /// [`max_concurrency`](crate::RegistryBuilder::max_concurrency). Every other call runs alone. If a write is waiting
    /// for approval, is still running or may have only partly happened, the later writes are not run, since they may
    /// depend on it. Their outcomes tell the model so.
    ///
    /// ```
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// # /// Tell the time.
    /// # #[tool(read_only)] fn get_time() -> &'static str { "12:00" }
    /// # /// Tell the day.
    /// # #[tool(read_only)] fn get_day() -> &'static str { "Monday" }
    /// # pollster::block_on(async {
    /// let registry = Registry::new(tools![get_time, get_day])?;
    /// let calls = [Call::new("get_time", "{}"), Call::new("get_day", "{}")];
    /// let outcomes = registry.call_all(&(), calls).await;
    /// assert_eq!(outcomes[0].text(), "12:00");
    /// assert_eq!(outcomes[1].text(), "Monday");
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn call_all<'a>(
        &'a self,
        context: &'a C,
        calls: impl IntoIterator<Item = Call>,
    ) -> impl Future<Output = Vec<Outcome>> + MaybeSend + 'a {
        call_all(&self.view, self.bind(context), calls.into_iter().collect())
    }
}

impl<C> Clone for Registry<C> {
    fn clone(&self) -> Self {
        Self {
            handlers: Arc::clone(&self.handlers),
            view: Arc::clone(&self.view),
        }
    }
}

impl<C> fmt::Debug for Registry<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.declarations().iter().map(Declaration::name).collect();
        f.debug_struct("Registry")
            .field("tools", &names)
            .finish_non_exhaustive()
    }
}
