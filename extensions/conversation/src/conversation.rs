use std::fmt;

use serde_json::Value;
use tool_runtime::{Call, Declaration, ErrorKind, Outcome, Registry, ToolError};
use tool_schema::raw::list;

use crate::platform::MaybeSend;
use crate::policy::Policy;
use crate::search::{self, Search};
use crate::state::{State, Stop};

/// One conversation's use of a registry.
///
/// Send its [`declarations`](Self::declarations) to the model, and give the model's calls to
/// [`call_all`](Self::call_all).
///
/// ```
/// use tool_conversation::{Conversation, Policy, Stop};
/// # use tool_runtime::{Call, Registry, tool, tools};
/// # /// List the invoices that are not yet paid.
/// # #[tool(read_only)]
/// # fn list_open_invoices() -> Vec<u32> { vec![17] }
/// # let registry: Registry = Registry::new(tools![list_open_invoices])?;
///
/// let mut conversation = Conversation::new(&Policy::new().max_calls(1), &registry);
/// let calls = [
///     Call::new("list_open_invoices", "{}"),
///     Call::new("list_open_invoices", "{}"),
/// ];
/// let outcomes = pollster::block_on(conversation.call_all(&(), calls));
///
/// assert_eq!(outcomes[0].text(), "[17]");
/// assert!(outcomes[1].text().starts_with("LIMIT_REACHED"));
/// assert_eq!(conversation.stopped(), Some(Stop::CallLimit));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Conversation<C = ()> {
    policy: Policy,
    registry: Registry<C>,
    state: State,
    declarations: Vec<Declaration>,
}

impl<C: Sync + 'static> Conversation<C> {
    /// Starts a conversation. It can find and call only the tools in `registry`, which may be a view.
    pub fn new(policy: &Policy, registry: &Registry<C>) -> Self {
        Self::restore(policy, registry, State::default())
    }

    /// Goes on from a saved [`state`](Self::state). A tool that has left the view is no longer declared.
    ///
    /// ```
    /// # use tool_conversation::{Conversation, Policy};
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// # /// List the invoices that are not yet paid.
    /// # #[tool(read_only)]
    /// # fn list_open_invoices() -> Vec<u32> { vec![17] }
    /// # let registry: Registry = Registry::new(tools![list_open_invoices])?;
    /// let policy = Policy::new().defer(&registry, "billing", |_| true)?;
    /// let mut conversation = Conversation::new(&policy, &registry);
    /// let search = Call::new("search_tools", r#"{"query": "invoices"}"#);
    /// pollster::block_on(conversation.call_all(&(), [search]));
    /// let saved = serde_json::to_string(conversation.state())?;
    ///
    /// // In the next request, the tool that was found is still declared.
    /// let conversation = Conversation::restore(&policy, &registry, serde_json::from_str(&saved)?);
    /// assert_eq!(conversation.declarations()[1].name(), "list_open_invoices");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore(policy: &Policy, registry: &Registry<C>, state: State) -> Self {
        let search = policy.search.as_deref();
        let shown = registry
            .declarations()
            .iter()
            .filter(|declaration| !policy.is_deferred(declaration.name()));
        let mut declarations: Vec<_> = shown.cloned().collect();
        if declarations.len() < registry.declarations().len() {
            declarations.extend(search.map(Search::declaration).cloned());
        }
        let found = state.found.iter().filter(|name| policy.is_deferred(name));
        declarations.extend(found.filter_map(|name| registry.declaration(name)).cloned());
        Self {
            policy: policy.clone(),
            registry: registry.clone(),
            state,
            declarations,
        }
    }

    /// What to send to the model on this turn. Tools that are found are added at the end, and what
    /// came before stays the same, byte for byte.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// What to save until the next request.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Why every further call is refused. Give the model one last turn, to answer the user.
    pub fn stopped(&self) -> Option<Stop> {
        self.state
            .stop
            .or((self.state.calls >= self.policy.max_calls).then_some(Stop::CallLimit))
    }

    /// Lifts a stop and starts the counts again, as when the user has spoken. Found tools stay.
    pub fn reset_limits(&mut self) {
        (self.state.calls, self.state.stop) = (0, None);
        self.state.failures.clear();
    }

    /// As [`Registry::call_all`], within the conversation's limits, and with `search_tools`.
    ///
    /// ```
    /// # use tool_conversation::{Conversation, Policy};
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// # /// List the invoices that are not yet paid.
    /// # #[tool(read_only)]
    /// # fn list_open_invoices() -> Vec<u32> { vec![17] }
    /// # let registry: Registry = Registry::new(tools![list_open_invoices])?;
    /// let policy = Policy::new().defer(&registry, "billing", |_| true)?;
    /// let mut conversation = Conversation::new(&policy, &registry);
    ///
    /// let search = Call::new("search_tools", r#"{"query": "unpaid invoice"}"#);
    /// let outcomes = pollster::block_on(conversation.call_all(&(), [search]));
    /// assert!(outcomes[0].text().contains("list_open_invoices"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn call_all<'a>(
        &'a mut self,
        context: &'a C,
        calls: impl IntoIterator<Item = Call>,
    ) -> impl Future<Output = Vec<Outcome>> + MaybeSend + 'a {
        // The calls are collected first, so that the future is `Send` whatever the iterator.
        self.run_calls(context, calls.into_iter().collect())
    }

    async fn run_calls(&mut self, context: &C, calls: Vec<Call>) -> Vec<Outcome> {
        let mut answered = Vec::with_capacity(calls.len());
        let mut for_registry = Vec::new();
        for call in &calls {
            let answer = self.admit(call).await;
            for_registry.extend(answer.is_none().then(|| call.clone()));
            answered.push(answer);
        }
        // The calls go in one batch, so that the registry's order of reads and writes holds.
        let mut ran = self
            .registry
            .call_all(context, for_registry)
            .await
            .into_iter();
        let mut outcomes: Vec<_> = answered
            .into_iter()
            .filter_map(|answer| answer.or_else(|| ran.next()))
            .collect();
        for (call, outcome) in calls.iter().zip(&mut outcomes) {
            self.record(call, outcome);
        }
        outcomes
    }

    /// The first half of [`call_all`](Self::call_all), for a host that runs a turn's calls itself.
    /// It counts the call, and answers it if it is a search or past a limit. `None` means run it.
    ///
    /// ```
    /// # use tool_conversation::{Conversation, Policy};
    /// # use tool_runtime::{Call, Registry, tool, tools};
    /// # /// List the invoices that are not yet paid.
    /// # #[tool(read_only)]
    /// # fn list_open_invoices() -> Vec<u32> { vec![17] }
    /// # let registry: Registry = Registry::new(tools![list_open_invoices])?;
    /// # pollster::block_on(async {
    /// let mut conversation = Conversation::new(&Policy::new(), &registry);
    /// let call = Call::new("list_open_invoices", "{}");
    ///
    /// let mut outcome = match conversation.admit(&call).await {
    ///     Some(answer) => answer,
    ///     None => registry.call_one(&(), call.clone()).await,
    /// };
    /// conversation.record(&call, &mut outcome);
    /// assert_eq!(outcome.text(), "[17]");
    /// # });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub async fn admit(&mut self, call: &Call) -> Option<Outcome> {
        if let Some(stop) = self.stopped() {
            return Some(Outcome::refused(call, limit_reached(stop)));
        }
        self.state.calls += 1;
        self.search(call).await
    }

    /// Call this for each call that went through [`admit`](Self::admit), once the turn has ended. It counts
    /// a failure, declares the tools that the outcome points to, and may reword the outcome.
    pub fn record(&mut self, call: &Call, outcome: &mut Outcome) {
        // Some APIs refuse a history with a call to an undeclared tool.
        self.declare(call.tool());
        self.declare_suggested(outcome);
        self.count_failure(call, outcome);
    }

    async fn search(&mut self, call: &Call) -> Option<Outcome> {
        let search = self.policy.search.as_ref();
        let search = search.filter(|_| call.tool() == search::NAME)?;
        let outcome = search.call(call.clone(), &self.registry).await;
        // Ten hits are far below the output cap, so the result has every name that was found.
        for hit in list(outcome.json()) {
            self.declare(hit["name"].as_str().unwrap_or_default());
        }
        Some(outcome)
    }

    fn declare(&mut self, name: &str) {
        if let Some(declaration) = self.registry.declaration(name)
            && self.policy.is_deferred(name)
            && !self.state.found.iter().any(|found| found == name)
        {
            self.state.found.push(name.to_owned());
            self.declarations.push(declaration.clone());
        }
    }

    /// Declares the tools that an error suggests. For an unknown tool, also hints at the search.
    fn declare_suggested(&mut self, outcome: &mut Outcome) {
        let Some(error) = outcome.error().cloned() else {
            return;
        };
        if let Some(name) = error.use_instead() {
            self.declare(name);
        }
        if error.kind() == ErrorKind::UnknownTool
            && self
                .declarations
                .iter()
                .any(|tool| tool.name() == search::NAME)
        {
            for name in error.did_you_mean() {
                self.declare(name);
            }
            let hint = format!(
                "Call one of your tools by its exact name, or find more with {}.",
                search::NAME
            );
            outcome.set_error(error.with_hint(hint));
        }
    }

    fn count_failure(&mut self, call: &Call, outcome: &mut Outcome) {
        let Some(error) = outcome.error() else {
            // After a write, a call that failed before may work.
            if !outcome.is_replay()
                && self
                    .registry
                    .declaration(call.tool())
                    .is_some_and(|tool| !tool.is_read_only())
            {
                self.state.failures.clear();
            }
            return;
        };
        // A call that waits for approval, or was held back behind one, has not failed.
        let waits = matches!(
            error.kind(),
            ErrorKind::ConfirmationRequired | ErrorKind::Cancelled
        );
        if waits || error.is_retryable() || error.kind() == ErrorKind::LimitReached {
            return;
        }
        let count = self
            .state
            .failures
            .entry(fingerprint(call, error))
            .or_default();
        *count = count.saturating_add(1);
        if *count >= self.policy.max_repeats {
            self.state.stop = Some(Stop::RepeatedFailure);
            let message = format!(
                "This call has failed {count} times in the same way. {}",
                error.message()
            );
            let hint = "Call no more tools: tell the user what went wrong.";
            outcome.set_error(ToolError::new(ErrorKind::LimitReached, message).with_hint(hint));
        }
    }
}

/// A hash that equal failures share. Forbidden calls count as equal whatever their arguments.
fn fingerprint(call: &Call, error: &ToolError) -> String {
    let mut arguments = if error.kind() == ErrorKind::Forbidden {
        String::new()
    } else {
        call.arguments().to_string()
    };
    if let Ok(mut value) = serde_json::from_str::<Value>(&arguments) {
        value.sort_all_objects();
        arguments = value.to_string();
    }
    let hash = hmac_sha256::Hash::hash(
        Value::from(vec![call.tool(), error.code(), &arguments])
            .to_string()
            .as_bytes(),
    );
    hash[..12]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn limit_reached(stop: Stop) -> ToolError {
    let why = match stop {
        Stop::CallLimit => "all the calls allowed here have been made",
        Stop::RepeatedFailure => "an earlier call kept failing in the same way",
    };
    ToolError::new(
        ErrorKind::LimitReached,
        format!("The call was not run: {why}."),
    )
}

impl<C> fmt::Debug for Conversation<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}
