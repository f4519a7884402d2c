//! Bearer tokens on HTTP, as an OAuth resource server takes them.

pub(crate) mod bearer;
pub(crate) mod identity;
