//! What stands between a valid call and its function: hooks, confirmation and run-once records.

mod hook;
mod ledger;
mod pending;

pub use hook::{CheckedCall, Hook, Verdict};
pub(crate) use hook::{DynHook, Guard};
pub(crate) use ledger::{Ledger, Stored, digest, now_ms, random_token};
pub use pending::{Decision, Pending};
