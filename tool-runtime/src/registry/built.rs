use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::call::{Arguments, Call, CallOptions, Decision, Outcome, Pending};
use crate::catalog::View;
use crate::declaration::Declaration;
use crate::dispatch::{
    BoundHandlers, Handlers, call_all, call_one, check_call, dispatch_call, preflight, resume,
};
use crate::error::{Diagnostic, ToolError};
use crate::store::Store;

/// Declares tools to a model, and runs its calls with a context `C`.
///
/// A registry is immutable and cheap to clone. Its futures are `Send` and run under any executor.
pub struct Registry<C = ()> {
    pub(super) view: Arc<View>,
    pub(super) handlers: Arc<Handlers<C>>,
}

impl<C> Registry<C> {
    /// What to send to the model: in registration order, and the same bytes on every run.
    pub fn declarations(&self) -> &[Declaration] {
        &self.view.declarations
    }

    /// The declaration of one tool in view.
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.view.get(name).map(|tool| &tool.declaration)
    }

    /// Mistakes that did not stop the build, such as a type that no call can satisfy. Each was also
    /// logged once. They cover every tool, in view or not; assert in a test that there are none.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.view.catalog.warnings
    }

    /// The store, for a host's own records. As for the guards, there is none without a scope.
    pub fn store(&self) -> Option<&dyn Store> {
        (self.handlers.scope.is_some()).then_some(&*self.view.catalog.config.store)
    }

    /// A narrower registry. A tool outside it cannot be called through it, and is never suggested.
    #[must_use]
    pub fn view(&self, mut keep: impl FnMut(&Declaration) -> bool) -> Self {
        Self {
            view: self.view.narrowed(&mut keep),
            handlers: Arc::clone(&self.handlers),
        }
    }

    /// A view of the tools that change nothing.
    #[must_use]
    pub fn read_only(&self) -> Self {
        self.view(Declaration::is_read_only)
    }

    /// A view of the tools that have `tag`.
    #[must_use]
    pub fn tagged(&self, tag: &str) -> Self {
        self.view(|declaration| declaration.tags().any(|own| own == tag))
    }

    fn bind<'a>(&'a self, context: &'a C) -> BoundHandlers<'a, C> {
        BoundHandlers {
            handlers: &self.handlers,
            context,
        }
    }

    /// The arguments that the tool would run with: repaired, and with their defaults. Runs nothing.
    ///
    /// # Errors
    /// The refusal that [`call`](Self::call) would give for the name or the arguments.
    pub fn check<'a>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
    ) -> Result<Value, ToolError> {
        check_call(&self.view, name, &arguments.into())
    }
}

impl<C: Sync> Registry<C> {
    /// Runs one call. `arguments` is a `&str`, a `String`, a `Value` or a `&Value`.
    pub fn call<'a>(
        &'a self,
        context: &'a C,
        name: &'a str,
        arguments: impl Into<Arguments<'a>>,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        dispatch_call(
            &self.view,
            self.bind(context),
            name,
            arguments.into(),
            &CallOptions::NONE,
        )
    }

    /// Runs one [`Call`], which can have an id, progress and cancellation.
    pub fn call_one<'a>(
        &'a self,
        context: &'a C,
        call: Call,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        call_one(&self.view, self.bind(context), call)
    }

    /// Holds `call` if it needs a person's approval, and never runs it. `None` means that it would
    /// run or be refused. The `before` hooks see it, and the `after` hooks do not.
    pub async fn preflight(&self, context: &C, call: Call) -> Option<Pending> {
        preflight(&self.view, self.bind(context), call).await
    }

    /// Passes on a person's decision about a [`Pending`](crate::Pending) call.
    ///
    /// An approval runs exactly the stored call, after the hooks have had another chance to refuse.
    /// A token works once, until it expires, and only in the scope that it was made in.
    pub fn resume<'a>(
        &'a self,
        context: &'a C,
        token: &'a str,
        decision: Decision,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        resume(&self.view, self.bind(context), token, decision)
    }

    /// Runs the calls of one model turn, and gives one outcome for each, in the same order.
    ///
    /// Neighbouring read-only calls run together; every other call runs alone. After a write that
    /// is pending, or whose end is unknown, the later writes are not run, and say so.
    pub fn call_all<'a>(
        &'a self,
        context: &'a C,
        calls: impl IntoIterator<Item = Call>,
    ) -> impl Future<Output = Vec<Outcome>> + Send + 'a {
        call_all(&self.view, self.bind(context), calls.into_iter().collect())
    }
}

impl<C> Clone for Registry<C> {
    fn clone(&self) -> Self {
        Self {
            handlers: Arc::clone(&self.handlers),
            view: Arc::clone(&self.view),
        }
    }
}

impl<C> fmt::Debug for Registry<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.declarations().iter().map(Declaration::name).collect();
        f.debug_struct("Registry")
            .field("tools", &names)
            .finish_non_exhaustive()
    }
}
