use tool_runtime::ToolContext;

use crate::db::Db;

/// Who is calling, and on which data. A model can choose neither.
#[derive(Clone, ToolContext)]
pub struct Session {
    db: Db,
    pub(crate) clerk: Clerk,
}

/// The signed-in member of staff.
#[derive(Clone)]
pub(crate) struct Clerk(pub(crate) String);

impl Session {
    /// A session of the clerk with this login.
    pub fn new(db: Db, clerk: impl Into<String>) -> Self {
        Self {
            db,
            clerk: Clerk(clerk.into()),
        }
    }
}
