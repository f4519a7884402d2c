//! What generated code calls. Not public API: it changes with the macros, in any release.

mod argument;
mod details;
mod failure;
mod handlers;
mod list;
mod prompt;
mod reply;

pub use tool_runtime_macros::{list_tools, tool, toolset};

pub use self::argument::{Argument, Shown};
pub use self::details::{Delay, Details, Mapped, Message, Suggestions};
pub use self::failure::{borrowing_cause, cause, returned_error};
pub use self::handlers::{Prompt, Toolset, asynchronous, blocking, sync};
pub use self::list::{Declare, PlainFunction, absent, collect};
pub use self::prompt::PromptText;
pub use self::reply::{Probe, awaited, done, probe, returned};
pub use crate::context::Provides;
pub use crate::declaration::Effect;
pub use crate::error::{ErrorKind, ToolError};
pub use crate::tool::unreadable;
pub use crate::tool::{ErrorSpec, Spec};
pub use crate::tool::{Tool, Tools};

/// Traits that choose code by what a type implements, which a macro cannot see.
///
/// Each is implemented for a probe behind several depths of `&`, with the most specific impl the
/// deepest. Method lookup strips one `&` at a time and stops at the first impl whose bounds hold.
pub mod autoref_specialization {
    pub use super::details::ListErrors as _;
    pub use super::failure::Fail as _;
    pub use super::prompt::ChooseTiming as _;
    pub use super::reply::{ChooseReply as _, OutputSchema as _, Split as _};
}

/// `T`. Behind a `&` in a signature, it keeps a bare `dyn Trait` at `'static`.
pub type Same<T> = T;
