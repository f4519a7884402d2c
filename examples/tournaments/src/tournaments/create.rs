use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{ToolError, tool};

use crate::caller::Caller;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Created {
    tournament_id: u32,
}

/// Create a tournament with the user as its organiser.
///
/// Use it when the user wants a new tournament; then add its teams with
/// [`register`](crate::teams::register::register).
///
/// # Returns
/// The new tournament's id.
#[tool(writes, closed_world, blocking, once = "10m")]
pub(crate) fn create(
    #[context] caller: &Caller,
    /// The tournament's name.
    #[arg(length = 1..=80)]
    name: &str,
    /// What is played.
    #[arg(length = 1..=40, example = "chess")]
    game: &str,
    /// The most teams that may take part.
    #[arg(default = 8, range = 2..=64)]
    max_teams: u32,
    /// Whether everybody may see it.
    #[arg(default)]
    is_public: bool,
) -> Result<Created, ToolError> {
    let sql = "INSERT INTO tournaments VALUES (NULL, ?1, ?2, ?3, ?4, ?5) RETURNING id";
    let values = (name, game, max_teams, is_public, &caller.organiser);
    let tournament_id = caller.db().query_row(sql, values, |row| row.get(0));
    Ok(Created {
        tournament_id: tournament_id.map_err(ToolError::database_error)?,
    })
}
