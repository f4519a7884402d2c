/// Who is asking. It comes from the session, so no argument can reach another workspace.
#[derive(Clone)]
pub struct Caller {
    pub(crate) workspace: String,
    pub(crate) login: String,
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
