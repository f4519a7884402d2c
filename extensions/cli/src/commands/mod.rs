//! The subcommands. Each `run` gives whether all is well.

pub(crate) mod call;
pub(crate) mod diff;
pub(crate) mod export;
pub(crate) mod lint;
pub(crate) mod show;
