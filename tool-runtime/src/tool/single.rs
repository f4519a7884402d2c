use std::fmt;
use std::time::Duration;

use serde_json::Value;

use super::definition::{Origin, ToolDefinition};
use super::handler::{AsyncHandler, Handler, Input, Running};
use super::returned::{Returned, unreadable};
use super::spec::Spec;
use crate::declaration::Declaration;
use crate::error::ToolError;

/// One tool that works with a context `C`. [`tools!`](crate::tools) makes them from functions.
pub struct Tool<C = ()> {
    pub(super) definition: ToolDefinition,
    pub(crate) handler: Handler<C>,
}

impl<C> Tool<C> {
    pub(crate) fn from_spec(spec: Spec, handler: Handler<C>) -> Self {
        Self {
            definition: ToolDefinition::of_function(spec, !matches!(handler, Handler::Sync(_))),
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
            definition: ToolDefinition::new(Origin::Dynamic(declaration)),
            handler: Handler::Async(Box::new(Dynamic(handler))),
        }
    }

    /// Gives up on a call after this long, as `timeout` does in `#[tool]`.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.definition.timeout = Some(timeout);
        self
    }
}

impl<C> fmt::Debug for Tool<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool")
            .field(&self.definition.name())
            .finish()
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
