//! Tools before they are registered.

pub(crate) mod handler;
mod set;

use std::fmt;
use std::time::Duration;

use serde_json::Value;

pub use set::Tools;

use crate::declare::spec::Spec;
use crate::{Declaration, ToolError};
use handler::{AsyncHandler, Handler, Input, Returned, Running};

/// One tool that works with a context `C`. [`tools!`](crate::tools) makes them from functions.
pub struct Tool<C = ()> {
    pub(crate) origin: Origin,
    pub(crate) handler: Handler<C>,
    pub(crate) prefix: String,
    pub(crate) edits: Edits,
    pub(crate) timeout: Option<Duration>,
}

pub(crate) enum Origin {
    Function(Box<Spec>),
    Dynamic(Declaration),
}

pub(crate) type Edit = Box<dyn FnOnce(&mut Declaration) + Send + Sync>;

/// Changes that wait for the build, when links have their final names.
#[derive(Default)]
pub(crate) struct Edits {
    pub(crate) choices: Vec<(String, Vec<Value>)>,
    pub(crate) closures: Vec<Edit>,
}

impl<C> Tool<C> {
    pub(crate) fn from_spec(spec: Spec, handler: Handler<C>) -> Self {
        Self {
            timeout: spec.timeout,
            ..Self::new(Origin::Function(Box::new(spec)), handler)
        }
    }

    fn new(origin: Origin, handler: Handler<C>) -> Self {
        Self {
            origin,
            handler,
            prefix: String::new(),
            edits: Edits::default(),
            timeout: None,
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
        Self::new(
            Origin::Dynamic(declaration),
            Handler::asynchronous(Box::new(Dynamic(handler))),
        )
    }

    /// Gives up on a call after this long, as `timeout` does in `#[tool]`.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// The name before any prefix.
    pub(crate) fn declared_name(&self) -> &str {
        match &self.origin {
            Origin::Function(spec) => spec.name,
            Origin::Dynamic(declaration) => declaration.name(),
        }
    }

    pub(crate) fn name(&self) -> String {
        format!("{}{}", self.prefix, self.declared_name())
    }
}

impl<C> fmt::Debug for Tool<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool").field(&self.name()).finish()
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
        Box::pin(async move { Returned::serialized(&running?.await?) })
    }
}
