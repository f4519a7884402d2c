use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
pub(crate) enum ReadError {
    #[error("There is no tournament with this id.")]
    #[tool_error(not_found, use_instead = "tournament.list")]
    NoTournament,
    #[error(transparent)]
    #[tool_error(database_error)]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for ReadError {
    fn from(error: rusqlite::Error) -> Self {
        match error {
            rusqlite::Error::QueryReturnedNoRows => Self::NoTournament,
            other => Self::Database(other),
        }
    }
}

#[derive(Debug, thiserror::Error, ToolError)]
pub(crate) enum WriteError {
    #[error("Only its organiser may change this tournament.")]
    #[tool_error(forbidden)]
    NotYours,
    #[error("The tournament is full: it takes {0} teams.")]
    #[tool_error(
        conflict,
        code = "tournament_full",
        hint = "Tell the user; no team was added."
    )]
    Full(u32),
    #[error("The tournament already has a team of that name.")]
    #[tool_error(
        conflict,
        code = "name_taken",
        hint = "If this is another team, ask for another name."
    )]
    NameTaken,
    #[error("A match needs two different teams of this tournament.")]
    #[tool_error(
        invalid_arguments,
        hint = "Look up their ids with team.list, then call this again."
    )]
    WrongTeams,
    #[error("These two teams already have a result.")]
    #[tool_error(
        conflict,
        code = "already_played",
        hint = "Tell the user; teams meet only once."
    )]
    AlreadyPlayed,
    #[error(transparent)]
    #[tool_error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    #[tool_error(database_error)]
    Database(#[from] rusqlite::Error),
}
