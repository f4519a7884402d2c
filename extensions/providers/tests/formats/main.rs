//! Every format, through the public API.

mod calls;
mod declarations;
mod judges;
mod properties;
mod replies;
mod streams;
mod support;
mod vendor;
