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

use crate::hook::InvalidCalls;
use crate::names::Names;
use crate::output;

type Answer = dyn Fn(Pending) -> Pin<Box<dyn Future<Output = Decision> + Send>> + Send + Sync;

/// A registry and one caller's context, as a rig agent's tools.
///
/// Among the tools of a bridge and its clones, reads may run together and every other call runs
/// alone, whatever the agent's `tool_concurrency`.
pub struct Bridge<C = ()> {
    registry: Registry<C>,
    context: Arc<C>,
    names: Arc<Names>,
    turn: Arc<RwLock<()>>,
    answer: Option<Arc<Answer>>,
}

impl<C: Send + Sync + 'static> Bridge<C> {
    /// Every call will run with `context`. A call that needs approval is refused, unless you add
    /// [`confirm`](Self::confirm).
    pub fn new(registry: Registry<C>, context: C) -> Self {
        Self {
            names: Arc::new(Names::new(registry.declarations())),
            registry,
            context: Arc::new(context),
            turn: Arc::default(),
            answer: None,
        }
    }

    /// Sets who decides a call that needs approval. The model gets only the final outcome.
    ///
    /// The call keeps its place while it waits, so `answer` must not call this bridge's tools.
    #[must_use]
    pub fn confirm<F>(mut self, answer: impl Fn(Pending) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        self.answer = Some(Arc::new(move |pending| Box::pin(answer(pending))));
        self
    }

    /// The tools, in the registry's order, for `AgentBuilder::dynamic_tools`.
    pub fn tools(&self) -> Vec<DynamicTool> {
        let declarations = self.registry.declarations().iter();
        declarations.filter_map(|each| self.tool(each)).collect()
    }

    /// For `AgentBuilder::add_hook`: gives the model the registry's refusal for an unknown tool or
    /// for broken JSON, which rig keeps from tools. Without it, an unknown tool ends the run.
    pub fn hook(&self) -> impl AgentHook + use<C> {
        InvalidCalls {
            registry: self.registry.clone(),
            names: Arc::clone(&self.names),
        }
    }

    /// Never `None`: a registered name has an offered one, and that is not empty.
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
        if self
            .registry
            .declaration(name)
            .is_some_and(Declaration::is_read_only)
        {
            let _shared = self.turn.read().await;
            self.settle(name, arguments).await
        } else {
            let _alone = self.turn.write().await;
            self.settle(name, arguments).await
        }
    }

    async fn settle(&self, name: &str, arguments: Value) -> Outcome {
        let outcome = self.registry.call(&self.context, name, &arguments).await;
        let Some(pending) = outcome.pending() else {
            return outcome;
        };
        let decision = match &self.answer {
            Some(answer) => answer(pending.clone()).await,
            None => Decision::Unavailable,
        };
        self.registry
            .resume(&self.context, pending.token(), decision)
            .await
    }
}

impl<C> Clone for Bridge<C> {
    fn clone(&self) -> Self {
        Self {
            registry: self.registry.clone(),
            context: Arc::clone(&self.context),
            names: Arc::clone(&self.names),
            turn: Arc::clone(&self.turn),
            answer: self.answer.clone(),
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
