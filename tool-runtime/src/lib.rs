// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(
    include_str!("../docs/rustdoc-crates.md"),
    include_str!("../docs/rustdoc-links.md"),
    include_str!("../README.md"),
))]

mod call;
mod catalog;
mod context;
mod declaration;
mod declare;
mod dispatch;
mod error;
mod escape;
mod future;
mod hook;
#[cfg(not(doctest))]
pub mod manual;
mod platform;
mod registry;
mod result;
pub mod store;
mod tool;

/// What generated code calls. It changes without notice.
#[doc(hidden)]
#[path = "glue/mod.rs"]
pub mod __private;

pub use call::{
    Arguments, Call, CallInfo, Cancel, Decision, Outcome, Pending, Progress, Repair, RepairKind,
};
pub use context::Provides;
pub use declaration::{Declaration, Effect};
pub use declare::keep_null;
pub use error::{BuildError, Diagnostic, ErrorKind, Problem, ToolError};
pub use escape::escape_hidden;
pub use hook::{CheckedCall, Hook, Verdict};
pub use registry::{Registry, RegistryBuilder};
pub use result::{Audio, Content, Image, Output, Resource, Structured};
pub use tool::{Tool, Tools};
#[cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/macros/tool-context.md")))]
pub use tool_runtime_macros::ToolContext;
#[cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/macros/tool-error.md")))]
pub use tool_runtime_macros::ToolError;
#[cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/macros/tool.md")))]
pub use tool_runtime_macros::tool;
#[cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/macros/toolset.md")))]
pub use tool_runtime_macros::toolset;
pub use {schemars, serde, serde_json};
