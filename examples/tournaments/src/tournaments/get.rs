use tool_runtime::tool;

use super::{COLUMNS, Tournament, from_row};
use crate::caller::{Caller, VISIBLE};
use crate::error::ReadError;

/// Get one tournament by its id.
///
/// Use it for any fact about a tournament, and name only the fields that you need. To find the id,
/// use [`list`](super::list::list).
///
/// # Returns
/// The tournament's settings, and how many teams and results it has.
#[tool(read_only, closed_world, blocking, fields(always(id)))]
pub(crate) fn get(
    #[context] caller: &Caller,
    /// The tournament's id.
    tournament_id: u32,
) -> Result<Tournament, ReadError> {
    let sql = format!("SELECT {COLUMNS} FROM {VISIBLE} t WHERE id = ?2");
    Ok(caller
        .db()
        .query_row(&sql, (&caller.organiser, tournament_id), from_row)?)
}
