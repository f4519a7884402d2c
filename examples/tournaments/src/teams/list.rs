use tool_runtime::tool;

use super::{Team, from_row};
use crate::caller::Caller;
use crate::error::ReadError;

/// List the teams of one tournament.
///
/// Use it to find the team ids that [`record_result`](crate::matches::record::record_result) needs.
///
/// # Returns
/// All its teams, 64 at most, in the order they joined; an empty list when none has.
#[tool(read_only, closed_world, blocking, empty = "No team has joined yet.")]
pub(crate) fn list(
    #[context] caller: &Caller,
    /// The tournament's id.
    tournament_id: u32,
) -> Result<Vec<Team>, ReadError> {
    let db = caller.db();
    caller.organiser_of(&db, tournament_id)?;
    let mut query = db.prepare("SELECT * FROM teams WHERE tournament_id = ?1 ORDER BY id")?;
    Ok(query
        .query_map([tournament_id], from_row)?
        .collect::<Result<_, _>>()?)
}
