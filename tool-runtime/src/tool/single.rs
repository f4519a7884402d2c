use std::fmt;
use std::time::Duration;

use serde_json::Value;

use super::definition::{Origin, ToolDefinition};
use super::handler::{AsyncHandler, Handler, Input, Running};
use super::returned::{Returned, unreadable};
use super::spec::Spec;
use crate::call::CallInfo;
use crate::declaration::Declaration;
use crate::error::ToolError;
use crate::platform::MaybeSend;
use crate::result::Output;

/// One tool that works with a context `C`.
///
/// You need this type only for a tool that is defined at run time, with [`dynamic`](Self::dynamic) or
/// [`dynamic_output`](Self::dynamic_output). For `#[tool]` functions, use [`tools!`](crate::tools).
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

    /// Makes a tool at run time, from a declaration and an async closure.
    ///
    /// The closure gets a clone of the context, and the arguments after validation and repair. The schema is enforced
    /// as written, except that `format` is not checked. Its defaults are not filled in.
    ///
    /// ```
    /// use tool_runtime::{Declaration, Effect, Registry, Tool, serde_json::json};
    ///
    /// # pollster::block_on(async {
    /// let schema = json!({
    ///     "type": "object",
    ///     "properties": {"text": {"type": "string"}},
    ///     "required": ["text"],
    /// });
    /// let declaration = Declaration::new("echo", "Repeat a text.", schema).with_effect(Effect::ReadOnly);
    /// let echo = Tool::dynamic(declaration, |(), arguments| async move { Ok(arguments["text"].clone()) });
    ///
    /// let registry = Registry::new(echo)?;
    /// assert_eq!(registry.call(&(), "echo", r#"{"text": "hi"}"#).await.text(), "hi");
    /// assert!(registry.call(&(), "echo", "{}").await.is_error());
    /// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
    /// ```
    pub fn dynamic<F, R>(declaration: Declaration, handler: F) -> Self
    where
        C: Clone,
        F: Fn(C, Value) -> R + Send + Sync + 'static,
        R: Future<Output = Result<Value, ToolError>> + MaybeSend + 'static,
    {
        Self {
            definition: ToolDefinition::new(Origin::Dynamic(declaration)),
            handler: Handler::Async(Box::new(Dynamic(handler))),
        }
    }

    /// As [`dynamic`](Self::dynamic), but the closure also gets the [`CallInfo`], for progress and
    /// cancellation, and returns an [`Output`].
    ///
    /// ```
    /// # use tool_runtime::{Declaration, Output, Registry, Tool, serde_json::json};
    /// let declaration = Declaration::new("tide", "Give the tide.", json!({"type": "object"}));
    /// let tide = Tool::dynamic_output(declaration, |(), _arguments, _call| async {
    ///     Ok(Output::text("High water.").with_json(json!({"metres": 4})))
    /// });
    /// let outcome = pollster::block_on(Registry::new(tide)?.call(&(), "tide", "{}"));
    /// assert_eq!((outcome.text(), outcome.json()), ("High water.", Some(&json!({"metres": 4}))));
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    pub fn dynamic_output<F, R>(declaration: Declaration, handler: F) -> Self
    where
        C: Clone,
        F: Fn(C, Value, CallInfo) -> R + Send + Sync + 'static,
        R: Future<Output = Result<Output, ToolError>> + MaybeSend + 'static,
    {
        Self {
            definition: ToolDefinition::new(Origin::Dynamic(declaration)),
            handler: Handler::Async(Box::new(DynamicOutput(handler))),
        }
    }

    /// Sets the timeout of each call, as `timeout` does in `#[tool]`.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.definition.timeout = Some(timeout);
        self
    }
}

impl<C> fmt::Debug for Tool<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool").field(&self.definition.name).finish()
    }
}

struct Dynamic<F>(F);

impl<C, F, R> AsyncHandler<C> for Dynamic<F>
where
    C: Clone,
    F: Fn(C, Value) -> R + Send + Sync,
    R: Future<Output = Result<Value, ToolError>> + MaybeSend + 'static,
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

struct DynamicOutput<F>(F);

impl<C, F, R> AsyncHandler<C> for DynamicOutput<F>
where
    C: Clone,
    F: Fn(C, Value, CallInfo) -> R + Send + Sync,
    R: Future<Output = Result<Output, ToolError>> + MaybeSend + 'static,
{
    fn call<'a>(&'a self, context: &'a C, input: Input<'a>) -> Running<'a> {
        let Some(arguments) = input.whole() else {
            return Box::pin(async { unreadable() });
        };
        let running = (self.0)(context.clone(), arguments, input.call.clone());
        Box::pin(async move { Returned::output(running.await?) })
    }
}
