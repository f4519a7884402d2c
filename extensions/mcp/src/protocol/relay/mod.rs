//! Passes the questions of a server behind this one on to this one's client.

pub(crate) mod ask;
pub(super) mod calls;
