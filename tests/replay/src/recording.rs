//! The stored format. It holds no request headers, so no key can end up in it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::reply::Reply;

const VERSION: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) method: String,
    /// After the base URL, and without the query, which may hold a key.
    pub(crate) path: String,
    pub(crate) body: Value,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub(crate) request: Request,
    pub(crate) reply: Reply,
}

pub(crate) fn load(file: &Path) -> Result<Vec<Exchange>> {
    let read = || {
        let mut stored: Value = serde_json::from_slice(&fs::read(file)?)?;
        let version = &stored["version"];
        ensure!(
            version == VERSION,
            "its version is {version}, not {VERSION}"
        );
        Ok(serde_json::from_value(stored["exchanges"].take())?)
    };
    read().with_context(|| format!("cannot read the recording {}", file.display()))
}

pub(crate) fn save(file: &Path, exchanges: &[Exchange]) -> Result<()> {
    let stored = serde_json::json!({"version": VERSION, "exchanges": exchanges});
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(file, format!("{stored:#}\n"))
        .with_context(|| format!("cannot write the recording {}", file.display()))
}
