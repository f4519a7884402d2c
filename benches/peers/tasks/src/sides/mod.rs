//! The same six tools and the same loop, once for each library.

pub mod ours;
pub mod rig;
pub mod setup;
