//! The built, immutable set of tools.

mod build;
mod builder;
mod names;
mod view;

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

pub use builder::RegistryBuilder;
pub(crate) use view::{Entry, Options, View};

use crate::application::{Code, InContext};
use crate::call::Host;
use crate::{
    Arguments, BuildError, Call, Decision, Declaration, Outcome, ToolError, Tools, dispatch,
};
use names::Names;

/// Declares tools to a model, and runs its calls with a context `C`.
///
/// A registry is immutable and cheap to clone. Its futures are `Send` and run under any executor.
pub struct Registry<C = ()> {
    pub(crate) view: Arc<View>,
    code: Arc<Code<C>>,
}

impl<C> Registry<C> {
    /// A registry of `tools`, with the default settings.
    ///
    /// # Errors
    /// As [`RegistryBuilder::build`].
    pub fn new(tools: impl Into<Tools<C>>) -> Result<Self, BuildError> {
        Self::builder().tools(tools).build()
    }

    /// Starts a registry with several sets of tools, or with other settings.
    pub fn builder() -> RegistryBuilder<C> {
        RegistryBuilder::new()
    }

    /// What to send to the model: in registration order, and the same bytes on every run.
    pub fn declarations(&self) -> &[Declaration] {
        &self.view.declarations
    }

    /// The declaration of one tool in view.
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.view.entry(name).map(|entry| &entry.declaration)
    }

    /// A narrower registry. A tool outside it cannot be called through it, and is never suggested.
    #[must_use]
    pub fn view(&self, mut keep: impl FnMut(&Declaration) -> bool) -> Self {
        Self {
            view: self.view.narrowed(&mut keep),
            code: Arc::clone(&self.code),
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

    pub(crate) fn in_context<'a>(&'a self, context: &'a C) -> InContext<'a, C> {
        InContext {
            code: &self.code,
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
        dispatch::check(&self.view, name, &arguments.into())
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
        dispatch::call(self, context, name, arguments.into(), &Host::NONE)
    }

    /// Runs one [`Call`], which can have an id, progress and cancellation.
    pub fn call_one<'a>(
        &'a self,
        context: &'a C,
        call: Call,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        dispatch::call_one(self, context, call)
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
        dispatch::resume(self, context, token, decision)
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
        dispatch::call_all(self, context, calls.into_iter().collect())
    }
}

impl<C> Clone for Registry<C> {
    fn clone(&self) -> Self {
        Self {
            code: Arc::clone(&self.code),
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
