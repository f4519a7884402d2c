pub(crate) mod list;
pub(crate) mod register;

use rusqlite::Row;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Team {
    id: u32,
    name: String,
}

fn from_row(row: &Row<'_>) -> rusqlite::Result<Team> {
    Ok(Team {
        id: row.get("id")?,
        name: row.get("name")?,
    })
}
