use rusqlite::{Error, ErrorCode};
use tool_runtime::ToolError;

/// SQLite's own words are shown: in the sandbox they can only be about the caller's query and rows.
#[derive(Debug, thiserror::Error, ToolError)]
pub(crate) enum QueryError {
    #[error("Only one SELECT can run here, on the listed tables and no table-valued function.")]
    #[tool_error(
        invalid_arguments,
        code = "select_only",
        hint = "Send a single SELECT. To change data, use the tool for that change."
    )]
    NotSelect,
    #[error("SQLite cannot run the query: {0}.")]
    #[tool_error(
        invalid_arguments,
        code = "bad_sql",
        hint = "Fix that part and call it again. The dialect is SQLite, and the tool's description lists every table and column."
    )]
    BadSql(String),
    #[error("The query has {needed} placeholders, and `params` has {given} values.")]
    #[tool_error(invalid_arguments, hint = "Give one value for each `?`.")]
    Params { needed: usize, given: usize },
    #[error("The query needs too much memory.")]
    #[tool_error(
        invalid_arguments,
        code = "too_big",
        hint = "Select fewer rows and shorter values."
    )]
    TooBig,
    #[error(transparent)]
    #[tool_error(database_error)]
    Database(Error),
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::SqlInputError { error, .. } => Some(error.code),
            other => other.sqlite_error_code(),
        };
        match (code, error) {
            (Some(ErrorCode::AuthorizationForStatementDenied), _)
            | (_, Error::MultipleStatement | Error::Empty) => Self::NotSelect,
            (Some(ErrorCode::TooBig | ErrorCode::OutOfMemory), _) => Self::TooBig,
            (
                _,
                Error::SqlInputError {
                    msg, sql, offset, ..
                },
            ) => {
                let rest = usize::try_from(offset)
                    .ok()
                    .and_then(|offset| sql.get(offset..))
                    .unwrap_or_default();
                Self::BadSql(format!(
                    "{msg}, at {:?}",
                    rest.chars().take(30).collect::<String>()
                ))
            }
            (Some(ErrorCode::Unknown | ErrorCode::TypeMismatch), error) => {
                Self::BadSql(error.to_string())
            }
            (_, error) => Self::Database(error),
        }
    }
}
