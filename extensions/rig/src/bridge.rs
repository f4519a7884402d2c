//! Declares the tools to rig, and runs its calls.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use async_lock::RwLock;
use rig_agent::AgentHook;
use rig_core::message::ToolName;
use rig_core::tool::DynamicTool;
use serde_json::Value;
use tool_runtime::{Decision, Declaration, Outcome, Pending, Registry};

use crate::hook::InvalidCallHook;
use crate::names::Names;
use crate::output;

type ConfirmFn = dyn Fn(Pending) -> Pin<Box<dyn Future<Output = Decision> + Send>> + Send + Sync;

/// A registry and one caller's context, as a rig agent's tools.
///
/// Among the tools of a bridge and its clones, reads may run together and every other call runs
/// alone, whatever the agent's `tool_concurrency`.
///
/// ```no_run
/// use rig_agent::AgentBuilder;
/// use rig_core::providers::openai::OpenAIConfig;
/// use tool_rig::Bridge;
/// # async fn example(registry: tool_runtime::Registry) -> Result<(), Box<dyn std::error::Error>> {
///
/// let bridge = Bridge::new(registry, ());
/// let client = OpenAIConfig::new(std::env::var("OPENAI_API_KEY")?).client();
/// let agent = AgentBuilder::new(client.chat("model-name"))
///     .dynamic_tools(bridge.tools())
///     .add_hook(bridge.hook())
///     .default_max_turns(8)
///     .build();
/// println!("{}", agent.prompt("How many kettles are in stock?").await?.output());
/// # Ok(()) }
/// ```
pub struct Bridge<C = ()> {
    registry: Registry<C>,
    context: Arc<C>,
    names: Arc<Names>,
    /// Read-only calls share this lock, and any other call holds it alone.
    lock: Arc<RwLock<()>>,
    confirm: Option<Arc<ConfirmFn>>,
}

impl<C: Send + Sync + 'static> Bridge<C> {
    /// Every call will run with `context`. A call that needs approval is refused, unless you add
    /// [`confirm`](Self::confirm).
    pub fn new(registry: Registry<C>, context: C) -> Self {
        Self {
            names: Arc::new(Names::new(registry.declarations())),
            registry,
            context: Arc::new(context),
            lock: Arc::default(),
            confirm: None,
        }
    }

    /// Sets who decides a call that needs approval. The model gets only the final outcome.
    ///
    /// The call holds up other calls while it waits, so `answer` must not call this bridge's tools.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use tool_rig::Bridge;
    /// # use tool_runtime::{Decision, Registry, tool, tools};
    /// /// Throw away the damaged stock.
    /// #[tool(destructive, confirm)]
    /// fn scrap_stock() -> &'static str {
    ///     "Scrapped."
    /// }
    ///
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let registry = Registry::builder().tools(tools![scrap_stock]).single_user().build()?;
    /// let bridge = Bridge::new(registry, ()).confirm(|pending| async move {
    ///     // Ask a person here.
    ///     assert_eq!(pending.tool(), "scrap_stock");
    ///     Decision::Approve
    /// });
    ///
    /// let output = bridge.tools()[0].execute(json!({})).await?;
    /// assert_eq!(output.as_text(), Some("Scrapped."));
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn confirm<F>(mut self, answer: impl Fn(Pending) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        self.confirm = Some(Arc::new(move |pending| Box::pin(answer(pending))));
        self
    }

    /// The tools, in the registry's order, for `AgentBuilder::dynamic_tools`.
    ///
    /// ```
    /// # use tool_rig::Bridge;
    /// # use tool_runtime::{Registry, tool, tools};
    /// /// Count the kettles in stock.
    /// #[tool(read_only, name = "stock.count")]
    /// fn count() -> u32 {
    ///     37
    /// }
    ///
    /// let bridge = Bridge::new(Registry::new(tools![count])?, ());
    /// // Several APIs refuse a dot in a name.
    /// assert_eq!(bridge.tools()[0].name().as_str(), "stock_count");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tools(&self) -> Vec<DynamicTool> {
        let declarations = self.registry.declarations().iter();
        declarations.filter_map(|tool| self.tool(tool)).collect()
    }

    /// For `AgentBuilder::add_hook`: gives the model the registry's refusal for an unknown tool or
    /// for broken JSON, which rig keeps from tools. Without it, an unknown tool ends the run.
    pub fn hook(&self) -> impl AgentHook + use<C> {
        InvalidCallHook {
            registry: self.registry.clone(),
            names: Arc::clone(&self.names),
        }
    }

    /// This is never `None`, since every registered name has an offered one that is not empty.
    fn tool(&self, declaration: &Declaration) -> Option<DynamicTool> {
        let (bridge, name) = (self.clone(), declaration.name().to_owned());
        Some(DynamicTool::new(
            ToolName::new(self.names.offered(&name)?).ok()?,
            declaration.description(),
            declaration.input_schema().clone(),
            move |arguments| {
                let (bridge, name) = (bridge.clone(), name.clone());
                Box::pin(async move { output::convert(&bridge.call(&name, arguments).await) })
            },
        ))
    }

    async fn call(&self, name: &str, arguments: Value) -> Outcome {
        let declaration = self.registry.declaration(name);
        let (_shared, _exclusive) = match declaration.is_some_and(Declaration::is_read_only) {
            true => (Some(self.lock.read().await), None),
            false => (None, Some(self.lock.write().await)),
        };
        let mut outcome = self.registry.call(&self.context, name, &arguments).await;
        let mut edited = None;
        // An edit is held again if a hook has a new reason to ask.
        while let Some(pending) = outcome.pending().cloned() {
            let decision = match &self.confirm {
                Some(confirm) => confirm(pending.clone()).await,
                None => Decision::Unavailable,
            };
            if let Decision::Edit(arguments) = &decision {
                edited = Some(arguments.clone());
            }
            let token = pending.token();
            outcome = self.registry.resume(&self.context, token, decision).await;
        }
        if let Some(arguments) = &edited {
            outcome.mark_edited(arguments);
        }
        outcome
    }
}

impl<C> Clone for Bridge<C> {
    fn clone(&self) -> Self {
        Self {
            registry: self.registry.clone(),
            context: Arc::clone(&self.context),
            names: Arc::clone(&self.names),
            lock: Arc::clone(&self.lock),
            confirm: self.confirm.clone(),
        }
    }
}

impl<C> fmt::Debug for Bridge<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge")
            .field("registry", &self.registry)
            .finish_non_exhaustive()
    }
}
