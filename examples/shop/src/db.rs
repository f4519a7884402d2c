use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

/// The shop's database.
#[derive(Clone)]
pub struct Db(Arc<Mutex<Connection>>);

impl Db {
    /// Opens a file, or with `None` a database in memory. A new one gets some sample data.
    pub fn open(file: Option<&Path>) -> rusqlite::Result<Self> {
        let connection = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        if !connection.table_exists(None, "orders")? {
            connection.execute_batch(include_str!("sample.sql"))?;
        }
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// The connection, once nobody else is using it.
    pub fn lock(&self) -> MutexGuard<'_, Connection> {
        // A tool that panicked has rolled back its transaction, so the connection is still good.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
