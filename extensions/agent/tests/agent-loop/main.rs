//! The loop, with scripted models.

mod approvals;
mod events;
mod kills;
mod limits;
mod program;
mod restoring;
mod script;
mod shop;
