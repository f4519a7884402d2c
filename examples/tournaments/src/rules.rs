//! What must hold of a tournament after every write. It is checked on the result, before the
//! commit, so that no tool has to foresee how its own change could break a rule.

use rusqlite::{Connection, OptionalExtension};

use crate::error::WriteError;

pub(crate) fn check(db: &Connection, tournament_id: u32) -> Result<(), WriteError> {
    let broken = |sql: &str| {
        db.query_row(sql, [tournament_id], |row| row.get::<_, u32>(0))
            .optional()
    };
    if broken(
        "SELECT 1 FROM teams WHERE tournament_id = ?1 GROUP BY lower(name) HAVING count(*) > 1",
    )?
    .is_some()
    {
        return Err(WriteError::NameTaken);
    }
    if let Some(max_teams) = broken(
        "SELECT max_teams FROM tournaments
         WHERE id = ?1 AND max_teams < (SELECT count(*) FROM teams WHERE tournament_id = ?1)",
    )? {
        return Err(WriteError::Full(max_teams));
    }
    let wrong_teams = "SELECT 1 FROM matches WHERE tournament_id = ?1
        AND 2 > (SELECT count(*) FROM teams WHERE tournament_id = ?1 AND id IN (home_team_id, away_team_id))";
    if broken(wrong_teams)?.is_some() {
        return Err(WriteError::WrongTeams);
    }
    let met_twice = "SELECT 1 FROM matches WHERE tournament_id = ?1
        GROUP BY min(home_team_id, away_team_id), max(home_team_id, away_team_id) HAVING count(*) > 1";
    broken(met_twice)?.map_or(Ok(()), |_| Err(WriteError::AlreadyPlayed))
}
