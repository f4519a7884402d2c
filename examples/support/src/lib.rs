//! Read-only tools for finding out why a customer's export failed. They report evidence, with its
//! source and age, and leave the conclusion to the model.

mod desk;
mod evidence;

use tool_runtime::Tools;

pub use desk::Desk;

/// Who is asking. It comes from the session, so no argument can reach another workspace.
#[derive(Clone)]
pub struct Caller {
    workspace: String,
    login: String,
}

impl Caller {
    /// A signed-in member of a workspace.
    pub fn new(workspace: &str, login: &str) -> Self {
        Self {
            workspace: workspace.into(),
            login: login.into(),
        }
    }
}

/// The desk's tools.
pub fn all_tools(desk: Desk) -> Tools<Caller> {
    desk.into_tools().prefix("support_")
}
