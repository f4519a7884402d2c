use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, Transaction, TransactionBehavior};

use crate::error::{ReadError, WriteError};
use crate::rules;

pub(crate) const SCHEMA: &str = include_str!("schema.sql");
/// The tournaments that the organiser `?1` may see. Every read goes through this.
pub(crate) const VISIBLE: &str = "(SELECT * FROM tournaments WHERE is_public OR organiser = ?1)";

/// The organiser who is calling, and the database.
#[derive(Clone)]
pub struct Caller {
    pub(crate) organiser: String,
    db: Arc<Mutex<Connection>>,
}

impl Caller {
    /// Opens a file, or with `None` a database in memory. A new one gets some sample data.
    pub fn open(organiser: &str, file: Option<&Path>) -> rusqlite::Result<Self> {
        let db = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        if !db.table_exists(None, "tournaments")? {
            db.execute_batch(&format!(
                "BEGIN; {SCHEMA} {} COMMIT;",
                include_str!("sample.sql")
            ))?;
        }
        Ok(Self {
            organiser: organiser.into(),
            db: Arc::new(Mutex::new(db)),
        })
    }

    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change to one of the caller's tournaments, and keeps it only if the result is sound.
    pub(crate) fn change<T>(
        &self,
        tournament_id: u32,
        change: impl FnOnce(&Transaction<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, WriteError> {
        let mut db = self.db();
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if self.organiser_of(&transaction, tournament_id)? != self.organiser {
            return Err(WriteError::NotYours);
        }
        let changed = change(&transaction)?;
        rules::check(&transaction, tournament_id)?;
        transaction.commit()?;
        Ok(changed)
    }

    /// A tournament that the caller may not see is one that does not exist.
    pub(crate) fn organiser_of(
        &self,
        db: &Connection,
        tournament_id: u32,
    ) -> Result<String, ReadError> {
        let sql = format!("SELECT organiser FROM {VISIBLE} WHERE id = ?2");
        Ok(db.query_row(&sql, (&self.organiser, tournament_id), |row| row.get(0))?)
    }
}
