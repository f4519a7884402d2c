//! The application's own functions: its tools, its hooks and its scope.
//!
//! The stages see only [`DynHandlers`], which erases the context's type. So they are compiled once,
//! here, and only `pipeline` and `batch` are compiled again in each user's crate.

use crate::call::Outcome;
use crate::catalog::View;
use crate::error::{Stage, ToolError};
use crate::future::catch_panic;
use crate::hook::{CheckedCall, DynHook, Verdict};
use crate::platform::BoxFuture;
use crate::store::ScopedStore;
use crate::tool::{Handler, Input, Role, Started};

type Scope<C> = Box<dyn Fn(&C) -> String + Send + Sync>;

/// The functions that the application gave to the builder.
pub(crate) struct Handlers<C> {
    /// One for each registered tool.
    pub(crate) tools: Vec<Handler<C>>,
    pub(crate) hooks: Vec<Box<dyn DynHook<C>>>,
    pub(crate) scope: Option<Scope<C>>,
}

/// The handlers together with one call's context. Any of these may panic.
pub(crate) trait DynHandlers: Sync {
    fn start<'a>(&'a self, handler: usize, role: Role, input: Input<'a>) -> Started<'a>;
    fn hook_count(&self) -> usize;
    fn before<'a>(&'a self, hook: usize, call: &'a CheckedCall) -> BoxFuture<'a, Verdict>;
    fn after<'a>(
        &'a self,
        hook: usize,
        call: &'a CheckedCall,
        outcome: &'a mut Outcome,
    ) -> BoxFuture<'a, ()>;
    fn scope(&self) -> Option<String>;
}

/// The caller's own part of the store. Without a scope there is none: one user could get another's records.
pub(super) fn scoped_store<'a>(
    view: &'a View,
    handlers: &dyn DynHandlers,
) -> Result<ScopedStore<'a>, ToolError> {
    let cause = match catch_panic(|| handlers.scope()) {
        Ok(Some(scope)) => return Ok(ScopedStore::new(&*view.catalog.config.store, scope)),
        Ok(None) => "the registry has neither `.scope(..)` nor `.single_user()`".into(),
        Err(panic) => panic.cause_text().unwrap_or_default(),
    };
    let message = "This call needs a safeguard that is not set up here, so it was not run.";
    Err(ToolError::forbidden(message)
        .with_source(cause)
        .at(Stage::NotRun))
}

pub(crate) struct BoundHandlers<'c, C> {
    pub(crate) handlers: &'c Handlers<C>,
    pub(crate) context: &'c C,
}

impl<C> Clone for BoundHandlers<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for BoundHandlers<'_, C> {}

impl<C: Sync> DynHandlers for BoundHandlers<'_, C> {
    fn start<'a>(&'a self, handler: usize, role: Role, input: Input<'a>) -> Started<'a> {
        self.handlers.tools[handler].start(role, self.context, input)
    }

    fn hook_count(&self) -> usize {
        self.handlers.hooks.len()
    }

    fn before<'a>(&'a self, hook: usize, call: &'a CheckedCall) -> BoxFuture<'a, Verdict> {
        self.handlers.hooks[hook].before(self.context, call)
    }

    fn after<'a>(
        &'a self,
        hook: usize,
        call: &'a CheckedCall,
        outcome: &'a mut Outcome,
    ) -> BoxFuture<'a, ()> {
        self.handlers.hooks[hook].after(self.context, call, outcome)
    }

    fn scope(&self) -> Option<String> {
        Some(self.handlers.scope.as_ref()?(self.context))
    }
}
