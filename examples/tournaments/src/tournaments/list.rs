use tool_runtime::{ToolError, tool};

use super::{COLUMNS, Tournament, from_row};
use crate::caller::{Caller, VISIBLE};

/// List the user's own tournaments and all public ones.
///
/// Use it to find a tournament's id. For one tournament's details use [`get`](super::get::get).
///
/// # Returns
/// At most `limit` tournaments, newest first; an empty list when there are none.
#[tool(
    read_only,
    closed_world,
    blocking,
    compact(id, name),
    empty = "No tournament matches."
)]
pub(crate) fn list(
    #[context] caller: &Caller,
    /// Only tournaments whose name contains this, in any letter case. Omit for all.
    name_contains: Option<&str>,
    /// Most tournaments to return.
    #[arg(default = 20, range = 1..=100)]
    limit: u32,
) -> Result<Vec<Tournament>, ToolError> {
    let sql = format!(
        "SELECT {COLUMNS} FROM {VISIBLE} t WHERE instr(lower(name), lower(?2)) ORDER BY id DESC LIMIT ?3"
    );
    let values = (&caller.organiser, name_contains.unwrap_or_default(), limit);
    let db = caller.db();
    let rows = db
        .prepare(&sql)
        .and_then(|mut query| query.query_map(values, from_row)?.collect());
    rows.map_err(ToolError::database_error)
}
