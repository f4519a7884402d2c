//! Where a registry keeps pending approvals and idempotency records.
//!
//! [`MemoryStore`], the default, serves one process. [Stores](crate::manual::stores) describes those for SQLite and
//! Redis. For another backend, implement [`Store`], and test it with [`check_contract`].

mod backend;
mod contract;
mod memory;
mod scoped;

pub use backend::{Store, StoreError, StoreFuture};
pub use contract::check_contract;
pub use memory::MemoryStore;
pub(crate) use scoped::{ScopedStore, Stored, digest, now_ms, random_token};
