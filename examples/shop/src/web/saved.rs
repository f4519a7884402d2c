//! The page's chat in SQLite. There is one; a real shop would key the row by the signed-in clerk.

use anyhow::{Context, Result, ensure};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};
use shop::Db;
use tokio::task::block_in_place;
use tool_agent::State;

const VERSION: u32 = 1;

/// What the page shows. The agent's state stays on the server.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Entry {
    User {
        text: String,
    },
    Model {
        text: String,
    },
    Call {
        text: String,
    },
    Decision {
        text: String,
    },
    Result {
        call: String,
        text: String,
        failed: bool,
    },
    Problem {
        text: String,
    },
}

/// Both are written at once, so that after a crash the page shows what the model knows.
#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    state: State,
    entries: Vec<Entry>,
}

pub(super) struct SavedChat(Db);

impl SavedChat {
    pub(super) fn open(db: Db) -> Result<Self> {
        let table = "CREATE TABLE IF NOT EXISTS chats (id INTEGER PRIMARY KEY, json TEXT NOT NULL)";
        db.lock().execute(table, [])?;
        Ok(Self(db))
    }

    pub(super) fn load(&self) -> Result<Option<(State, Vec<Entry>)>> {
        let read = |row: &rusqlite::Row<'_>| row.get::<_, String>(0);
        let json = block_in_place(|| self.0.lock().query_row("SELECT json FROM chats", [], read));
        let Some(json) = json.optional()? else {
            return Ok(None);
        };
        let unreadable = "the saved chat cannot be read; start a new one";
        let saved: Saved = serde_json::from_str(&json).context(unreadable)?;
        ensure!(saved.version == VERSION, unreadable);
        Ok(Some((saved.state, saved.entries)))
    }

    pub(super) fn save(&self, state: State, entries: Vec<Entry>) -> Result<()> {
        let json = serde_json::to_string(&Saved {
            version: VERSION,
            state,
            entries,
        })?;
        block_in_place(|| (self.0.lock()).execute("REPLACE INTO chats VALUES (1, ?1)", [json]))?;
        Ok(())
    }

    pub(super) fn delete(&self) -> Result<()> {
        block_in_place(|| self.0.lock().execute("DELETE FROM chats", []))?;
        Ok(())
    }
}
