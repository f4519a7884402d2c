//! Where confirmations and run-once records are kept.
//!
//! [`MemoryStore`] serves one process. For several replicas, implement [`Store`] on something that
//! they share, and test it with [`check_contract`].

mod backend;
mod contract;
mod memory;
mod scoped;

pub use backend::{Store, StoreError, StoreFuture};
pub use contract::check_contract;
pub use memory::MemoryStore;
pub(crate) use scoped::{ScopedStore, Stored, digest, now_ms, random_token};
