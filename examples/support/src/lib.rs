//! Read-only tools for finding out why a customer's export failed. They report evidence, with its
//! source and age, and leave the conclusion to the model.

mod caller;
mod desk;
mod evidence;

use tool_runtime::Tools;

pub use caller::Caller;
pub use desk::Desk;

/// The desk's tools.
pub fn all_tools(desk: Desk) -> Tools<Caller> {
    desk.into_tools().prefix("support_")
}
