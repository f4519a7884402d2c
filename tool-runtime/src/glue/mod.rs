//! What generated code calls. Not public API: it changes with the macros, in any release.

mod argument;
mod details;
mod failure;
mod handlers;
mod list;
mod reply;

pub use tool_runtime_macros::{list_tools, tool, toolset};

pub use self::argument::{Argument, Shown};
pub use self::details::{Delay, Details, Mapped, Message, Suggestions};
pub use self::failure::{borrowing_cause, cause, returned_error};
pub use self::handlers::{Toolset, asynchronous, blocking, sync};
pub use self::list::{Declare, PlainFunction, collect};
pub use self::reply::{Probe, awaited, done, probe, returned};
pub use crate::declare::spec::{ErrorSpec, Spec};
pub use crate::tool::handler::unreadable;
pub use crate::{Effect, ErrorKind, Provides, Tool, ToolError, Tools};

/// Traits that choose code by what a type implements, which a macro cannot see.
///
/// Each is implemented for a probe behind several depths of `&`, with the most specific impl the
/// deepest. Method lookup strips one `&` at a time and stops at the first impl whose bounds hold.
pub mod ladders {
    pub use super::details::ListErrors as _;
    pub use super::failure::Fail as _;
    pub use super::reply::{ChooseReply as _, OutputSchema as _, Split as _};
}

/// `T`. Behind a `&` in a signature, it keeps a bare `dyn Trait` at `'static`.
pub type Same<T> = T;

/// A value of any type, for code that is checked and never run.
pub fn absent<T>() -> T {
    unreachable!("generated only to be type-checked")
}
