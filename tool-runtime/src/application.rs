//! The application's own code, and the one place that knows the type of its context.
//!
//! Dispatch sees only [`Application`], so it is compiled once, here, and not again in each user's crate.

use crate::future::Boxed;
use crate::guard::DynHook;
use crate::tool::handler::{Handler, Input, Started};
use crate::{CheckedCall, Outcome, Verdict};

type Scope<C> = Box<dyn Fn(&C) -> String + Send + Sync>;

pub(crate) struct Code<C> {
    /// One for each entry.
    pub(crate) handlers: Vec<Handler<C>>,
    pub(crate) hooks: Vec<Box<dyn DynHook<C>>>,
    pub(crate) scope: Option<Scope<C>>,
}

/// The code together with one call's context. Any of these may panic.
pub(crate) trait Application: Sync {
    fn start<'a>(&'a self, handler: usize, input: Input<'a>) -> Started<'a>;
    fn hook_count(&self) -> usize;
    fn before<'a>(&'a self, hook: usize, call: &'a CheckedCall) -> Boxed<'a, Verdict>;
    fn after<'a>(
        &'a self,
        hook: usize,
        call: &'a CheckedCall,
        outcome: &'a mut Outcome,
    ) -> Boxed<'a, ()>;
    fn scope(&self) -> Option<String>;
}

pub(crate) struct InContext<'c, C> {
    pub(crate) code: &'c Code<C>,
    pub(crate) context: &'c C,
}

impl<C: Sync> Application for InContext<'_, C> {
    fn start<'a>(&'a self, handler: usize, input: Input<'a>) -> Started<'a> {
        self.code.handlers[handler].start(self.context, input)
    }

    fn hook_count(&self) -> usize {
        self.code.hooks.len()
    }

    fn before<'a>(&'a self, hook: usize, call: &'a CheckedCall) -> Boxed<'a, Verdict> {
        self.code.hooks[hook].before(self.context, call)
    }

    fn after<'a>(
        &'a self,
        hook: usize,
        call: &'a CheckedCall,
        outcome: &'a mut Outcome,
    ) -> Boxed<'a, ()> {
        self.code.hooks[hook].after(self.context, call, outcome)
    }

    fn scope(&self) -> Option<String> {
        Some(self.code.scope.as_ref()?(self.context))
    }
}
