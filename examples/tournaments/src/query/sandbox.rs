//! A database in which a model's SQL can do no harm.
//!
//! It is a copy of only the caller's rows. Views over the real tables would save the copying, but a
//! `WITH` clause can take a view's name before the authorizer, and an error in a `WHERE` clause can
//! tell of rows that the view would have hidden.

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};
use tool_runtime::CallInfo;

use crate::caller::{Caller, SCHEMA, VISIBLE};

/// Each table, and its column that holds a tournament's id.
const TABLES: [(&str, &str); 3] = [
    ("tournaments", "id"),
    ("teams", "tournament_id"),
    ("matches", "tournament_id"),
];

pub(super) fn open(caller: &Caller, call: CallInfo) -> rusqlite::Result<Connection> {
    let mut copy = Connection::open_in_memory()?;
    // Sorting stays in memory, under SQLite's one limit for the whole process: 128 MiB.
    copy.execute_batch(&format!(
        "PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = 134217728; {SCHEMA}"
    ))?;
    copy_visible_rows(caller, &copy)?;

    // Or a misspelt "column" would be read as a string, and come back in every row.
    copy.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    copy.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    copy.set_limit(Limit::SQLITE_LIMIT_LENGTH, 50_000)?;
    copy.set_limit(Limit::SQLITE_LIMIT_COLUMN, 50)?;
    copy.set_limit(Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)?;
    copy.progress_handler(100, Some(move || call.is_cancelled()))?;
    copy.authorizer(Some(authorize))?;
    Ok(copy)
}

fn copy_visible_rows(caller: &Caller, copy: &Connection) -> rusqlite::Result<()> {
    let mut db = caller.db();
    let snapshot = db.transaction()?;
    for (table, key) in TABLES {
        let mut select = snapshot.prepare(&format!(
            "SELECT * FROM {table} WHERE {key} IN (SELECT id FROM {VISIBLE})"
        ))?;
        let width = select.column_count();
        let mut insert = copy.prepare(&format!(
            "INSERT INTO {table} VALUES ({})",
            vec!["?"; width].join(", ")
        ))?;
        let mut rows = select.query([&caller.organiser])?;
        while let Some(row) = rows.next()? {
            let values = (0..width)
                .map(|column| row.get(column))
                .collect::<Result<Vec<Value>, _>>()?;
            insert.execute(params_from_iter(values))?;
        }
    }
    Ok(())
}

/// SQLite asks this about each thing that a statement would do, while it compiles it.
fn authorize(context: AuthContext<'_>) -> Authorization {
    let allowed = match context.action {
        AuthAction::Select | AuthAction::Recursive => true,
        // A `WITH` table is in no database.
        AuthAction::Read { table_name, .. } => {
            TABLES
                .iter()
                .any(|(table, _)| table.eq_ignore_ascii_case(table_name))
                || context.database_name.is_none()
        }
        AuthAction::Function { function_name } => {
            !["load_extension", "fts3_tokenizer"].contains(&function_name)
        }
        _ => false,
    };
    if allowed {
        Authorization::Allow
    } else {
        Authorization::Deny
    }
}
