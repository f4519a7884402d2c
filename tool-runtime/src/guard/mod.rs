//! What stands between a valid call and its function: hooks, confirmation and run-once records.

mod hook;
mod ledger;
mod pending;

use std::sync::Arc;
use std::time::Duration;

pub use hook::{CheckedCall, Hook, Verdict};
pub(crate) use hook::{DynHook, Guard};
pub(crate) use ledger::{Ledger, Stored, digest, now_ms, random_token};
pub use pending::{Decision, Pending};

use crate::error::Stage;
use crate::future::caught;
use crate::store::{MemoryStore, Store};
use crate::{ErrorKind, ToolError};

type Scope<C> = Box<dyn Fn(&C) -> String + Send + Sync>;

pub(crate) struct Guards<C> {
    pub(crate) hooks: Vec<Box<dyn DynHook<C>>>,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) scope: Option<Scope<C>>,
    pub(crate) confirmation_ttl: Duration,
}

impl<C> Default for Guards<C> {
    fn default() -> Self {
        Self {
            hooks: Vec::new(),
            store: Arc::new(MemoryStore::default()),
            scope: None,
            confirmation_ttl: Duration::from_secs(15 * 60),
        }
    }
}

impl<C> Guards<C> {
    /// The caller's own part of the store. Without a scope there is none: one user could get another's records.
    pub(crate) fn ledger(&self, context: &C) -> Result<Ledger<'_>, ToolError> {
        let refusal = |cause: ToolError| {
            ToolError::new(
                ErrorKind::Forbidden,
                "This call needs a safeguard that is not set up here, so it was not run.",
            )
            .with_source(crate::dispatch::cause(&cause).unwrap_or_default())
            .at(Stage::NotRun)
        };
        let scope = self.scope.as_ref().ok_or_else(|| {
            ToolError::unknown("the registry has neither `.scope(..)` nor `.single_user()`")
        });
        let scope = scope
            .and_then(|scope| caught(|| scope(context)))
            .map_err(refusal)?;
        Ok(Ledger {
            store: &*self.store,
            scope,
        })
    }
}
