pub(crate) mod create;
pub(crate) mod get;
pub(crate) mod list;

use rusqlite::Row;
use schemars::JsonSchema;
use serde::Serialize;

const COLUMNS: &str = "*, (SELECT count(*) FROM teams WHERE tournament_id = t.id) AS team_count,
    (SELECT count(*) FROM matches WHERE tournament_id = t.id) AS matches_played";

#[derive(Serialize, JsonSchema)]
pub(crate) struct Tournament {
    id: u32,
    name: String,
    game: String,
    organiser: String,
    is_public: bool,
    max_teams: u32,
    team_count: u32,
    matches_played: u32,
}

fn from_row(row: &Row<'_>) -> rusqlite::Result<Tournament> {
    Ok(Tournament {
        id: row.get("id")?,
        name: row.get("name")?,
        game: row.get("game")?,
        organiser: row.get("organiser")?,
        is_public: row.get("is_public")?,
        max_teams: row.get("max_teams")?,
        team_count: row.get("team_count")?,
        matches_played: row.get("matches_played")?,
    })
}
