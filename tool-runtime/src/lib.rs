//! Turns a documented Rust function into a tool that a language model uses correctly.
//!
//! [`#[tool]`](tool) reads a function's doc comments and typed parameters. A [`Registry`] gives the
//! [`Declaration`]s to send to a model, and runs the model's calls: it enforces all that was
//! declared, repairs mistakes that can mean only one thing, and answers the rest with what to do next.
//!
//! ```
//! use tool_runtime::{Registry, tool, tools};
//!
//! /// Split a bill evenly between guests.
//! ///
//! /// # Returns
//! /// Each guest's share in cents, rounded up.
//! #[tool(read_only, closed_world)]
//! fn split_bill(
//!     /// The whole bill, in cents.
//!     total: u32,
//!     /// How many people pay.
//!     #[arg(default = 2, range = 1..=20)]
//!     guests: u32,
//! ) -> u32 {
//!     total.div_ceil(guests)
//! }
//!
//! let registry = Registry::new(tools![split_bill])?;
//! assert_eq!(registry.declarations()[0].input_schema()["properties"]["guests"]["maximum"], 20);
//!
//! let outcome = pollster::block_on(registry.call(&(), "split_bill", r#"{"total": 900, "guests": 0}"#));
//! assert_eq!(
//!     outcome.text(),
//!     "INVALID_ARGUMENTS: split_bill was not run.\n\
//!      - guests: 0 is below the minimum, 1.\n\
//!      Fix the arguments and call it again."
//! );
//! # Ok::<(), tool_runtime::BuildError>(())
//! ```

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
pub use tool_runtime_macros::{ToolContext, ToolError, tool, toolset};
pub use {schemars, serde, serde_json};
