//! What the tools return.

use schemars::JsonSchema;
use serde::Serialize;

/// One read of one source.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub(crate) enum Reading<T> {
    Observed {
        source: &'static str,
        observed_at: String,
        value: T,
    },
    /// The source did not answer. Nothing is known about this part: do not guess it.
    Unavailable {
        source: &'static str,
        note: &'static str,
    },
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct ExportContext {
    pub(crate) job: Reading<Job>,
    /// What the user may do now, which may not be what they could do when the job ran.
    pub(crate) access: Reading<Access>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Job {
    pub(crate) job_id: String,
    pub(crate) state: String,
    pub(crate) error_code: Option<String>,
    pub(crate) ended_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Access {
    pub(crate) permissions: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub(crate) enum Requirement {
    Found {
        document: String,
        revision: u32,
        text: String,
    },
    /// No document covers exactly this code.
    Absent { note: &'static str },
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct ServiceStatus {
    pub(crate) state: String,
    pub(crate) note: Option<String>,
}
