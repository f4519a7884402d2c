use std::sync::Arc;

use serde_json::Value;

use crate::call::Outcome;
use crate::declaration::Declaration;
use crate::error::ToolError;
use crate::platform::{BoxFuture, MaybeSend};

/// Middleware, which runs before and after every call whose arguments are valid.
///
/// Use it for authorization, audit logs and redaction. Implement either method or both, with `async fn`, and add the
/// hook with [`RegistryBuilder::hook`](crate::RegistryBuilder::hook). `C` is the registry's context.
///
/// ```
/// use std::sync::{Arc, Mutex};
/// use tool_runtime::{CheckedCall, Hook, Outcome, Registry, ToolError, Verdict, tool, tools};
/// # /// Leave a tip.
/// # #[tool(writes, allow(missing_docs))] fn tip(euros: u32) {}
///
/// #[derive(Default)]
/// struct TipLimit {
///     log: Mutex<Vec<String>>,
/// }
///
/// impl Hook for TipLimit {
///     async fn before(&self, _: &(), call: &CheckedCall) -> Verdict {
///         match call.arguments()["euros"].as_u64() {
///             Some(51..) => Verdict::Refuse(ToolError::forbidden("The most is 50 euros.")),
///             _ => Verdict::Allow,
///         }
///     }
///
///     async fn after(&self, _: &(), call: &CheckedCall, outcome: &mut Outcome) {
///         let code = outcome.error().map_or("ok", ToolError::code);
///         self.log.lock().unwrap().push(format!("{}: {code}", call.tool()));
///     }
/// }
///
/// # pollster::block_on(async {
/// let hook = Arc::new(TipLimit::default());
/// let registry = Registry::builder().tools(tools![tip]).hook(hook.clone()).build()?;
/// registry.call(&(), "tip", r#"{"euros": 5}"#).await;
/// registry.call(&(), "tip", r#"{"euros": 500}"#).await;
/// assert_eq!(*hook.log.lock().unwrap(), ["tip: ok", "tip: forbidden"]);
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
///
/// Both methods run in the order in which the hooks were added. If `before` panics, the call is refused. If `after`
/// panics, the model gets an error in place of the result. See [guards](crate::manual::guards) for more.
pub trait Hook<C = ()>: Send + Sync + 'static {
    /// Decides whether the call may run. By default it may.
    ///
    /// It can run more than once for one call: after a person's approval it runs again, and may still refuse.
    fn before(&self, context: &C, call: &CheckedCall) -> impl Future<Output = Verdict> + MaybeSend {
        let _ = (context, call);
        async { Verdict::Allow }
    }

    /// Sees how the call ended, and may change that, as with [`Outcome::redact`]. By default it does nothing.
    ///
    /// It gets the whole result, before fields are selected or it is truncated. It also runs for a call that a hook
    /// refused, one that waits for approval, and one that is replayed.
    fn after(
        &self,
        context: &C,
        call: &CheckedCall,
        outcome: &mut Outcome,
    ) -> impl Future<Output = ()> + MaybeSend {
        let _ = (context, call, outcome);
        async {}
    }
}

impl<C, H: Hook<C>> Hook<C> for Arc<H> {
    fn before(&self, context: &C, call: &CheckedCall) -> impl Future<Output = Verdict> + MaybeSend {
        (**self).before(context, call)
    }

    fn after(
        &self,
        context: &C,
        call: &CheckedCall,
        outcome: &mut Outcome,
    ) -> impl Future<Output = ()> + MaybeSend {
        (**self).after(context, call, outcome)
    }
}

/// A hook's answer to whether a call may run. A refusal by any hook overrides the others' answers.
///
/// ```
/// # use tool_runtime::{Registry, Verdict, tool, tools};
/// # /// Leave a tip.
/// # #[tool(writes, allow(missing_docs))] fn tip(euros: u32) {}
/// # pollster::block_on(async {
/// let registry = Registry::builder()
///     .tools(tools![tip])
///     .single_user()
///     .guard(|_, call| match call.arguments()["euros"].as_u64() {
///         Some(51..) => Verdict::Ask("That is a large tip.".into()),
///         _ => Verdict::Allow,
///     })
///     .build()?;
///
/// let held = registry.call(&(), "tip", r#"{"euros": 80}"#).await;
/// assert_eq!(held.pending().unwrap().reason(), "That is a large tip.");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Verdict {
    /// Let it run, unless another hook or the tool's `confirm` says otherwise.
    Allow,
    /// Do not run it; the model gets this error.
    Refuse(ToolError),
    /// Run it only if a person approves. The reason is for that person, and the model does not see it.
    ///
    /// The registry needs a [scope](crate::RegistryBuilder::scope). Without one, the call is refused.
    Ask(String),
}

/// A call that has passed validation, as a [`Hook`] sees it. [`Hook`] and [`Verdict`] have examples.
#[derive(Debug, Clone)]
pub struct CheckedCall {
    pub(crate) declaration: Declaration,
    pub(crate) arguments: Value,
    pub(crate) id: Option<Arc<str>>,
    pub(crate) approved: bool,
}

impl CheckedCall {
    /// The tool's registered name.
    pub fn tool(&self) -> &str {
        self.declaration.name()
    }

    /// The tool's declaration, with its hints and tags.
    pub fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    /// The arguments that the function gets: repaired, and with their defaults filled in.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// The id that the model API gave the call.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Whether a person has approved this very call.
    pub fn is_approved(&self) -> bool {
        self.approved
    }
}

pub(crate) trait DynHook<C>: Send + Sync {
    fn before<'a>(&'a self, context: &'a C, call: &'a CheckedCall) -> BoxFuture<'a, Verdict>;
    fn after<'a>(
        &'a self,
        context: &'a C,
        call: &'a CheckedCall,
        outcome: &'a mut Outcome,
    ) -> BoxFuture<'a, ()>;
}

impl<C: 'static, H: Hook<C>> DynHook<C> for H {
    fn before<'a>(&'a self, context: &'a C, call: &'a CheckedCall) -> BoxFuture<'a, Verdict> {
        Box::pin(Hook::before(self, context, call))
    }

    fn after<'a>(
        &'a self,
        context: &'a C,
        call: &'a CheckedCall,
        outcome: &'a mut Outcome,
    ) -> BoxFuture<'a, ()> {
        Box::pin(Hook::after(self, context, call, outcome))
    }
}

/// A closure as a hook.
pub(crate) struct Guard<F>(pub(crate) F);

impl<C, F: Fn(&C, &CheckedCall) -> Verdict + Send + Sync + 'static> Hook<C> for Guard<F> {
    fn before(&self, context: &C, call: &CheckedCall) -> impl Future<Output = Verdict> + MaybeSend {
        std::future::ready((self.0)(context, call))
    }
}
