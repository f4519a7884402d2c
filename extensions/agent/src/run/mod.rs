//! One run of a chat: its options, and the loop.

mod calls;
mod options;
mod replies;
mod runner;

pub use options::Run;
