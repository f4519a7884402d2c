use std::sync::Arc;

use serde_json::Value;

use crate::call::Outcome;
use crate::declaration::Declaration;
use crate::error::ToolError;
use crate::future::BoxFuture;

/// Middleware, which runs around every call whose arguments are valid.
///
/// Hooks run in the order they were added. One that panics refuses the call, or withholds its result.
///
/// ```
/// # use tool_runtime::{CheckedCall, Hook, Outcome, Verdict};
/// struct AskAboveFifty;
///
/// impl Hook<()> for AskAboveFifty {
///     async fn before(&self, _: &(), call: &CheckedCall) -> Verdict {
///         match call.arguments()["euros"].as_u64() {
///             Some(51..) => Verdict::Ask("That is a large tip.".into()),
///             _ => Verdict::Allow,
///         }
///     }
/// }
/// ```
pub trait Hook<C = ()>: Send + Sync + 'static {
    /// Decides whether the call may run. After an approval it is asked again, and may still refuse.
    fn before(&self, context: &C, call: &CheckedCall) -> impl Future<Output = Verdict> + Send {
        let _ = (context, call);
        async { Verdict::Allow }
    }

    /// Sees how the call ended, before any field is dropped or the result is cut, and may change it.
    /// It also sees refusals by hooks, pending calls and replays.
    fn after(
        &self,
        context: &C,
        call: &CheckedCall,
        outcome: &mut Outcome,
    ) -> impl Future<Output = ()> + Send {
        let _ = (context, call, outcome);
        async {}
    }
}

impl<C, H: Hook<C>> Hook<C> for Arc<H> {
    fn before(&self, context: &C, call: &CheckedCall) -> impl Future<Output = Verdict> + Send {
        (**self).before(context, call)
    }

    fn after(
        &self,
        context: &C,
        call: &CheckedCall,
        outcome: &mut Outcome,
    ) -> impl Future<Output = ()> + Send {
        (**self).after(context, call, outcome)
    }
}

/// A hook's answer. A refusal by any hook outweighs the others' answers.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Verdict {
    /// This hook has nothing against it.
    Allow,
    /// Do not run it; the model gets this error.
    Refuse(ToolError),
    /// Run it only if a person approves. The reason is for that person, and the model does not see it.
    Ask(String),
}

/// A call as its function would get it: repaired, and with its defaults.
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

    /// The arguments.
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
    fn before(&self, context: &C, call: &CheckedCall) -> impl Future<Output = Verdict> + Send {
        std::future::ready((self.0)(context, call))
    }
}
