use tool_runtime::tool;

use super::{Team, from_row};
use crate::caller::Caller;
use crate::error::WriteError;

/// Register a team in one of the user's own tournaments.
///
/// Use it when a team joins. It fails, and changes nothing, if the tournament is full.
///
/// # Returns
/// The team, with its new id.
#[tool(writes, idempotent, closed_world, blocking)]
pub(crate) fn register(
    #[context] caller: &Caller,
    /// The tournament's id.
    tournament_id: u32,
    /// The team's name, which no other team of the tournament may have.
    #[arg(length = 1..=60)]
    name: &str,
) -> Result<Team, WriteError> {
    let sql = "INSERT INTO teams VALUES (NULL, ?1, ?2) RETURNING *";
    caller.change(tournament_id, |db| {
        db.query_row(sql, (tournament_id, name), from_row)
    })
}
