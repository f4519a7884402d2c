//! Tools before they are registered.

pub(crate) mod handler;
mod plan;
mod set;

use std::fmt;
use std::time::Duration;

use serde_json::Value;

pub(crate) use plan::{Edits, Origin, Plan, Plans};
pub use set::Tools;

use crate::declare::spec::Spec;
use crate::{Declaration, ToolError};
use handler::{AsyncHandler, Handler, Input, Returned, Running, unreadable};

/// One tool that works with a context `C`. [`tools!`](crate::tools) makes them from functions.
pub struct Tool<C = ()> {
    plan: Plan,
    handler: Handler<C>,
}

impl<C> Tool<C> {
    pub(crate) fn from_spec(spec: Spec, handler: Handler<C>) -> Self {
        Self {
            plan: Plan::of_function(spec, !matches!(handler, Handler::Sync(_))),
            handler,
        }
    }

    /// A tool made at run time. Its schema is enforced as written, and its defaults are not filled in.
    ///
    /// ```
    /// # use tool_runtime::{Declaration, Registry, Tool, serde_json::json};
    /// let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]});
    /// let echo = Tool::dynamic(Declaration::new("echo", "Repeat a text.", schema), |(), arguments| async move {
    ///     Ok(arguments["text"].clone())
    /// });
    /// let registry = Registry::new(echo)?;
    /// assert_eq!(pollster::block_on(registry.call(&(), "echo", r#"{"text": "hi"}"#)).text(), "hi");
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    pub fn dynamic<F, R>(declaration: Declaration, handler: F) -> Self
    where
        C: Clone,
        F: Fn(C, Value) -> R + Send + Sync + 'static,
        R: Future<Output = Result<Value, ToolError>> + Send + 'static,
    {
        Self {
            plan: Plan::new(Origin::Dynamic(declaration)),
            handler: Handler::Async(Box::new(Dynamic(handler))),
        }
    }

    /// Gives up on a call after this long, as `timeout` does in `#[tool]`.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.plan.timeout = Some(timeout);
        self
    }
}

impl<C> fmt::Debug for Tool<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool").field(&self.plan.name()).finish()
    }
}

struct Dynamic<F>(F);

impl<C, F, R> AsyncHandler<C> for Dynamic<F>
where
    C: Clone,
    F: Fn(C, Value) -> R + Send + Sync,
    R: Future<Output = Result<Value, ToolError>> + Send + 'static,
{
    fn call<'a>(&'a self, context: &'a C, input: Input<'a>) -> Running<'a> {
        let running = input
            .whole()
            .map(|arguments| (self.0)(context.clone(), arguments));
        Box::pin(async move {
            match running {
                Some(running) => Returned::serialized(&running.await?),
                None => unreadable(),
            }
        })
    }
}
