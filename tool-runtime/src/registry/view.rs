//! The part of a registry that does not depend on the context's type: what is in it, and what is in view.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use super::Names;
use crate::Declaration;
use crate::check::Check;
use crate::dispatch::Shape;
use crate::store::{MemoryStore, Store};
use crate::tool::handler::Slot;

/// What a registry and all its views have in common.
pub(crate) struct Shared {
    pub(crate) entries: Vec<Entry>,
    pub(crate) names: Names,
    pub(crate) options: Options,
}

pub(crate) struct Entry {
    pub(crate) index: usize,
    pub(crate) name: Cow<'static, str>,
    pub(crate) declaration: Declaration,
    pub(crate) check: Check,
    pub(crate) slots: Arc<[Slot]>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) shape: Shape,
    // Read once from the declaration, since every call asks.
    pub(crate) read_only: bool,
    pub(crate) idempotent: bool,
    pub(crate) confirm: bool,
    pub(crate) once: Option<Duration>,
}

#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) repair: bool,
    pub(crate) reveal_errors: bool,
    pub(crate) max_argument_bytes: usize,
    pub(crate) max_depth: usize,
    pub(crate) max_concurrency: usize,
    pub(crate) max_output: usize,
    pub(crate) timeout: Option<Duration>,
    pub(crate) confirmation_ttl: Duration,
    pub(crate) store: Arc<dyn Store>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            repair: true,
            reveal_errors: false,
            max_argument_bytes: 4 << 20,
            max_depth: 64,
            max_concurrency: 8,
            max_output: 16_000,
            timeout: None,
            confirmation_ttl: Duration::from_secs(15 * 60),
            store: Arc::new(MemoryStore::default()),
        }
    }
}

pub(crate) struct View {
    pub(crate) shared: Arc<Shared>,
    /// One for each entry.
    visible: Vec<bool>,
    pub(crate) declarations: Vec<Declaration>,
}

impl View {
    pub(super) fn whole(shared: Shared) -> Arc<Self> {
        let visible = vec![true; shared.entries.len()];
        Self::showing(Arc::new(shared), visible)
    }

    pub(super) fn narrowed(&self, keep: &mut dyn FnMut(&Declaration) -> bool) -> Arc<Self> {
        let entries = self.shared.entries.iter();
        let visible = entries.map(|entry| self.visible[entry.index] && keep(&entry.declaration));
        Self::showing(Arc::clone(&self.shared), visible.collect())
    }

    fn showing(shared: Arc<Shared>, visible: Vec<bool>) -> Arc<Self> {
        let shown = shared.entries.iter().filter(|entry| visible[entry.index]);
        let declarations = shown.map(|entry| entry.declaration.clone()).collect();
        Arc::new(Self {
            shared,
            visible,
            declarations,
        })
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        self.visible(self.shared.names.registered(name)?)
    }

    pub(crate) fn visible(&self, index: usize) -> Option<&Entry> {
        self.visible[index].then(|| &self.shared.entries[index])
    }
}
