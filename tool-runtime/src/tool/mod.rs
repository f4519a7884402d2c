//! Tools before they are registered.

mod definition;
mod handler;
mod set;
mod single;
mod spec;

pub(crate) use definition::{Definitions, Edits, Origin, ToolDefinition};
pub use handler::unreadable;
pub(crate) use handler::{Answer, AsyncHandler, Handler, Input, Job, Returned, Running, Started};
pub use set::Tools;
pub use single::Tool;
pub use spec::{ErrorSpec, Spec};
pub(crate) use spec::{ParamSpec, SchemaFn, schema_of};
