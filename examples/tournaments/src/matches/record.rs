use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool_runtime::tool;

use crate::caller::Caller;
use crate::error::WriteError;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Side {
    /// The team's id.
    team_id: u32,
    /// Its goals or points.
    score: u16,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Recorded {
    match_id: u32,
}

/// Record the result of a match in one of the user's own tournaments.
///
/// Use it when a match has ended. Two teams meet only once. To read results or standings, use
/// [`query_database`](crate::query::query_database).
///
/// # Returns
/// The new match's id.
#[tool(writes, idempotent, closed_world, blocking)]
pub(crate) fn record_result(
    #[context] caller: &Caller,
    /// The tournament's id.
    tournament_id: u32,
    /// The team that played at home.
    home: Side,
    /// The visiting team.
    away: Side,
) -> Result<Recorded, WriteError> {
    let sql = "INSERT INTO matches VALUES (NULL, ?1, ?2, ?3, ?4, ?5) RETURNING id";
    let values = (
        tournament_id,
        home.team_id,
        away.team_id,
        home.score,
        away.score,
    );
    let match_id = caller.change(tournament_id, |db| {
        db.query_row(sql, values, |row| row.get(0))
    })?;
    Ok(Recorded { match_id })
}
