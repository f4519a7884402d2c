//! Tools before they are registered.

mod definition;
mod handler;
mod returned;
mod set;
mod single;
mod spec;

pub(crate) use definition::{Definitions, Edits, Origin, ToolDefinition};
pub(crate) use handler::{AsyncHandler, Handler, Input, Job, Role, Running, Started};
pub use returned::unreadable;
pub(crate) use returned::{Answer, Returned};
pub use set::Tools;
pub use single::Tool;
pub use spec::{ErrorSpec, Spec};
pub(crate) use spec::{ParamSpec, SchemaFn, schema_of};
