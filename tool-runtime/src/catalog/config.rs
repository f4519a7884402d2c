use std::sync::Arc;
use std::time::Duration;

use tool_schema::validate::Settings;

use super::semaphore::Semaphore;
use crate::store::{MemoryStore, Store};

/// The settings of a registry.
#[derive(Clone)]
pub(crate) struct Config {
    pub(crate) repair: bool,
    pub(crate) reveal_errors: bool,
    pub(crate) max_argument_bytes: usize,
    pub(crate) max_depth: usize,
    pub(crate) max_concurrency: usize,
    pub(crate) max_output: usize,
    pub(crate) timeout: Option<Duration>,
    pub(crate) hook_timeout: Option<Duration>,
    pub(crate) max_blocking_threads: usize,
    pub(crate) blocking_threads: Arc<Semaphore>,
    pub(crate) confirmation_ttl: Duration,
    pub(crate) store: Arc<dyn Store>,
}

impl Config {
    /// How the arguments of a call are read. Blanks are dropped only for a read-only tool.
    pub(crate) fn settings(&self, read_only: bool) -> Settings {
        Settings {
            repair: self.repair,
            drop_blanks: read_only,
            max_depth: self.max_depth,
            max_bytes: self.max_argument_bytes,
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            repair: true,
            reveal_errors: false,
            max_argument_bytes: 4 << 20,
            max_depth: 64,
            max_concurrency: 8,
            max_output: 16_000,
            timeout: None,
            hook_timeout: None,
            max_blocking_threads: 512,
            blocking_threads: Arc::default(),
            confirmation_ttl: Duration::from_secs(15 * 60),
            store: Arc::new(MemoryStore::default()),
        }
    }
}
