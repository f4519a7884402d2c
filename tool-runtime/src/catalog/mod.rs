//! What a built registry holds, apart from the handlers. Nothing here depends on the context's type.

mod config;
mod names;
mod registered;
mod view;

pub(crate) use config::Config;
pub(crate) use names::Names;
pub(crate) use registered::{RegisteredTool, ResultOptions};
pub(crate) use view::{Catalog, View};
