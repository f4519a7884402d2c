//! What a built registry holds, apart from the handlers. Nothing here depends on the context's type.

mod config;
mod names;
mod registered;
mod semaphore;
mod view;

pub(crate) use config::Config;
pub(crate) use names::Names;
pub(crate) use registered::{RegisteredTool, ResultOptions};
pub(crate) use semaphore::Permit;
pub(crate) use view::{Catalog, View};
