use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OptionalExtension};
use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{ToolError, tool, toolset};

use crate::caller::Caller;
use crate::evidence::{Access, ExportContext, Job, Reading, Requirement, ServiceStatus};

/// The records that a support desk can read.
pub struct Desk(Mutex<Connection>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Service {
    Exports,
    Reports,
    SignIn,
}

#[derive(Debug, thiserror::Error, ToolError)]
enum ContextError {
    // The same words whether the job is another customer's or nobody's.
    #[error("This workspace has no export job with that id.")]
    #[tool_error(
        not_found,
        hint = "Ask the user for the id on the export's page; do not try other ids."
    )]
    NoJob,
    #[error("Neither the job nor the user's access could be read.")]
    #[tool_error(unavailable)]
    NothingRead,
}

#[toolset]
impl Desk {
    /// Get an export job and the user's current access, to find out why the export failed.
    ///
    /// Use it first, when the user gives a job's id. Pass the job's error code to
    /// [`Self::lookup_export_requirement`].
    ///
    /// # Returns
    /// The job and the user's permissions, each with its source and when it was observed. A part
    /// that could not be read is marked unavailable.
    #[tool(read_only, closed_world, blocking)]
    fn get_export_context(
        &self,
        #[context] caller: &Caller,
        /// The job's id as the user gave it, such as J-1234. Ask for it if you have none.
        #[arg(pattern = "^J-[0-9]+$")]
        job_id: &str,
    ) -> Result<ExportContext, ContextError> {
        let job = self.observe("export job log", |db| {
            let sql = "SELECT id, state, error_code, ended_at FROM export_jobs WHERE id = ?1 AND workspace = ?2";
            db.query_row(sql, (job_id, &caller.workspace), |row| {
                Ok(Job { job_id: row.get(0)?, state: row.get(1)?, error_code: row.get(2)?, ended_at: row.get(3)? })
            })
        });
        let access = self.observe("permission directory", |db| {
            let mut query = db.prepare(
                "SELECT permission FROM permissions WHERE workspace = ?1 AND login = ?2 ORDER BY 1",
            )?;
            let permissions =
                query.query_map((&caller.workspace, &caller.login), |row| row.get(0))?;
            Ok(Access {
                permissions: permissions.collect::<Result<_, _>>()?,
            })
        });
        match (job, access) {
            (None, _) => Err(ContextError::NoJob),
            (Some(Reading::Unavailable { .. }), Some(Reading::Unavailable { .. })) | (_, None) => {
                Err(ContextError::NothingRead)
            }
            (Some(job), Some(access)) => Ok(ExportContext { job, access }),
        }
    }

    /// Look up what the documentation requires for one export error code.
    ///
    /// Use it with a code from [`Self::get_export_context`]. It matches exactly, and is not a search.
    ///
    /// # Returns
    /// The document, its revision and the requirement; or `absent` when no document covers the code.
    #[tool(read_only, closed_world, blocking)]
    fn lookup_export_requirement(
        &self,
        /// The whole error code, exactly as the job gives it.
        #[arg(length = 1..=100)]
        error_code: &str,
    ) -> Result<Requirement, ToolError> {
        let sql = "SELECT document, revision, text FROM requirements WHERE error_code = ?1";
        let found = self.db().query_row(sql, [error_code], |row| {
            Ok(Requirement::Found {
                document: row.get(0)?,
                revision: row.get(1)?,
                text: row.get(2)?,
            })
        });
        let note = "No document covers this code. Say so, and do not infer a requirement.";
        Ok(found
            .optional()
            .map_err(ToolError::database_error)?
            .unwrap_or(Requirement::Absent { note }))
    }

    /// Get the present status of one service.
    ///
    /// Use it when a failure may be an outage. It says nothing of the past, or of one job: for that
    /// use [`Self::get_export_context`].
    ///
    /// # Returns
    /// The service's state and any note, with the source and when it was observed.
    #[tool(read_only, closed_world, blocking)]
    fn get_service_status(
        &self,
        /// The service to ask about.
        service_name: Service,
    ) -> Result<Reading<ServiceStatus>, ToolError> {
        let name = match service_name {
            Service::Exports => "exports",
            Service::Reports => "reports",
            Service::SignIn => "sign_in",
        };
        let status = self.observe("status board", |db| {
            let sql = "SELECT state, note FROM services WHERE name = ?1";
            db.query_row(sql, [name], |row| {
                Ok(ServiceStatus {
                    state: row.get(0)?,
                    note: row.get(1)?,
                })
            })
        });
        status.ok_or_else(|| ToolError::not_found("The status board does not list this service."))
    }
}

impl Desk {
    /// Opens a file, or with `None` a database in memory. A new one gets some sample data.
    pub fn open(file: Option<&Path>) -> rusqlite::Result<Self> {
        let db = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        if !db.table_exists(None, "services")? {
            db.execute_batch(include_str!("sample.sql"))?;
        }
        db.pragma_update(None, "query_only", true)?;
        Ok(Self(Mutex::new(db)))
    }

    fn db(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the source answered that there is no such row.
    fn observe<T>(
        &self,
        source: &'static str,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Option<Reading<T>> {
        let db = self.db();
        let now = || {
            db.query_row("SELECT strftime('%Y-%m-%dT%H:%M:%SZ')", [], |row| {
                row.get(0)
            })
        };
        let observed = read(&db).and_then(|value| {
            Ok(Reading::Observed {
                source,
                observed_at: now()?,
                value,
            })
        });
        observed.optional().unwrap_or_else(|error| {
            eprintln!("the {source} failed: {error}");
            Some(Reading::Unavailable {
                source,
                note: "This could not be read. Say so, and do not guess it.",
            })
        })
    }
}
