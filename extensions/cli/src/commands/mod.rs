//! The subcommands. Each `run` gives whether all is well.

pub(crate) mod call;
pub(crate) mod export;
