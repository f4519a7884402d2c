//! Calls that a model writes in its reply's text.

mod families;
mod replies;
mod shared;
mod traps;
mod wire;
