//! Dispatch. A call goes through these stages, in this order:
//!
//! find → validate → hooks → idempotency → confirm → run → map error → hooks → postprocess

mod batch;
mod confirm;
mod find;
mod guarded;
mod handlers;
mod hooks;
mod idempotency;
mod interrupt;
mod invocation;
mod map_error;
mod pipeline;
mod postprocess;
mod run;
mod trace;
mod validate;

pub(crate) use batch::call_all;
pub(crate) use handlers::{BoundHandlers, Handlers};
pub(crate) use pipeline::{call_one, dispatch_call, preflight, resume};
pub(crate) use validate::{check_call, checked_value};
