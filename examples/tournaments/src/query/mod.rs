mod error;
mod sandbox;

use rusqlite::types::{Value as SqlValue, ValueRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tool_runtime::{CallInfo, tool};

use crate::caller::Caller;
use error::QueryError;

const MAX_ROWS: usize = 200;
/// Reading stops here, well past what the model will be shown.
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Param {
    Integer(i64),
    Real(f64),
    Text(String),
    Flag(bool),
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    /// Whether the query had more rows. Narrow it, or page with LIMIT and OFFSET.
    has_more: bool,
}

/// Run one SQLite SELECT on the tournaments that the user may see.
///
/// Use it for results, standings, counts and whatever no other tool answers. It cannot change
/// anything, and is stopped after 10 seconds.
///
/// # Tables
/// - tournaments(id, name, game, max_teams, is_public, organiser)
/// - teams(id, tournament_id, name)
/// - matches(id, tournament_id, home_team_id, away_team_id, home_score, away_score)
///
/// # Returns
/// The column names and at most 200 rows; no rows when nothing matches.
#[tool(
    read_only,
    closed_world,
    blocking,
    timeout = "10s",
    items = "rows",
    empty = "No rows match."
)]
pub(crate) fn query_database(
    #[context] caller: &Caller,
    #[call] call: &CallInfo,
    /// One SELECT statement. Write `?` for each value, and give the values in `params`.
    #[arg(length = 1..=4000, example = "SELECT name FROM teams WHERE tournament_id = ?")]
    query: &str,
    /// The value of each `?`, in order. Omit if there are none.
    #[arg(length = ..=100)]
    params: Option<Vec<Param>>,
) -> Result<Table, QueryError> {
    // SQLite would stop reading there, and run what came before.
    if query.contains('\0') {
        return Err(QueryError::BadSql("it holds a null character".into()));
    }
    let db = sandbox::open(caller, call.clone()).map_err(QueryError::Database)?;
    let mut statement = db.prepare(query)?;
    // What the authorizer is never asked about: VACUUM, EXPLAIN, and a REINDEX with nothing to do.
    if !statement.readonly() || statement.is_explain() > 0 || statement.column_count() == 0 {
        return Err(QueryError::NotSelect);
    }
    // SQLite numbers `$2` by where it stands, and not by its digit.
    let mut names =
        (1..=statement.parameter_count()).filter_map(|index| statement.parameter_name(index));
    if let Some(name) = names.find(|name| !name.starts_with('?')) {
        return Err(QueryError::BadSql(format!(
            "write ? or ?1 in place of {name}"
        )));
    }
    let params = params.unwrap_or_default();
    if params.len() != statement.parameter_count() {
        return Err(QueryError::Params {
            needed: statement.parameter_count(),
            given: params.len(),
        });
    }

    let columns: Vec<_> = statement.column_names().map(str::to_owned).collect();
    let mut results =
        statement.query(rusqlite::params_from_iter(params.into_iter().map(to_sql)))?;
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while let Some(row) = results.next()? {
        if rows.len() == MAX_ROWS || bytes > MAX_BYTES {
            return Ok(Table {
                columns,
                rows,
                has_more: true,
            });
        }
        let row = (0..columns.len())
            .map(|column| row.get_ref(column).map(to_json))
            .collect::<Result<Vec<_>, _>>()?;
        bytes += row
            .iter()
            .filter_map(Value::as_str)
            .map(str::len)
            .sum::<usize>();
        rows.push(row);
    }
    Ok(Table {
        columns,
        rows,
        has_more: false,
    })
}

fn to_sql(param: Param) -> SqlValue {
    match param {
        Param::Integer(integer) => integer.into(),
        Param::Real(real) => real.into(),
        Param::Text(text) => text.into(),
        Param::Flag(flag) => flag.into(),
    }
}

fn to_json(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(integer) => integer.into(),
        ValueRef::Real(real) if real.is_finite() => real.into(),
        ValueRef::Real(real) => real.to_string().into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => format!("[{} bytes; use hex() to read them]", bytes.len()).into(),
    }
}
