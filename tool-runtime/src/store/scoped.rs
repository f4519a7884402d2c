//! One scope's records in the store: their keys, their version, and what a failing store means.

use std::fmt::Write;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::backend::{Store, StoreError, StoreFuture};
use crate::error::{Stage, ToolError};
use crate::future::catch_async;
use crate::platform::SystemTime;

/// The format of the records that this release writes. Later releases must go on reading it.
const VERSION: u32 = 1;

pub(crate) struct ScopedStore<'l> {
    store: &'l dyn Store,
    scope: String,
}

/// A record, and the bytes that a swap must expect.
pub(crate) struct Stored<T> {
    pub(crate) record: T,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    record: T,
}

impl<'l> ScopedStore<'l> {
    pub(crate) fn new(store: &'l dyn Store, scope: String) -> Self {
        Self { store, scope }
    }

    /// The key is hashed, so that the store holds no token, and no scope can spell another's key.
    pub(crate) fn key(&self, kind: &str, parts: &[&str]) -> String {
        format!(
            "{kind}/{}",
            digest(&[&[self.scope.as_str()], parts].concat())
        )
    }

    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        key: &str,
    ) -> Result<Option<Stored<T>>, ToolError> {
        let Some(bytes) = ask(|| self.store.get(key)).await? else {
            return Ok(None);
        };
        let version = serde_json::from_slice::<Versioned<serde::de::IgnoredAny>>(&bytes)
            .map_err(unavailable)?
            .version;
        if version != VERSION {
            return Err(unavailable(format!(
                "a stored record has format version {version}, and this release reads {VERSION}"
            )));
        }
        let record = serde_json::from_slice::<Versioned<T>>(&bytes)
            .map_err(unavailable)?
            .record;
        Ok(Some(Stored { record, bytes }))
    }

    pub(crate) fn encode(record: &impl Serialize) -> Result<Vec<u8>, ToolError> {
        serde_json::to_vec(&Versioned {
            version: VERSION,
            record,
        })
        .map_err(unavailable)
    }

    pub(crate) async fn swap(
        &self,
        key: &str,
        expected: Option<&[u8]>,
        new: Option<&[u8]>,
        ttl: Duration,
    ) -> Result<bool, ToolError> {
        ask(|| self.store.compare_and_swap(key, expected, new, ttl)).await
    }
}

async fn ask<'a, T>(start: impl FnOnce() -> StoreFuture<'a, T>) -> Result<T, ToolError> {
    catch_async(start)
        .await
        .map_err(unavailable)?
        .map_err(unavailable)
}

fn unavailable(cause: impl Into<StoreError>) -> ToolError {
    let cause = cause.into();
    tracing::error!(%cause, "the store failed");
    ToolError::unavailable(
        "The call was not run, because the record that keeps it safe is out of reach.",
    )
    .with_source(cause)
    .at(Stage::NotRun)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// SHA-256 of the parts, each with its length so that no two lists give the same bytes.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hash = hmac_sha256::Hash::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    hex(&hash.finalize())
}

/// 192 bits from the operating system.
pub(crate) fn random_token() -> Result<String, ToolError> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| unavailable(error.to_string()))?;
    Ok(hex(&bytes))
}

/// Milliseconds since 1970, `ahead` from now.
pub(crate) fn now_ms(ahead: Duration) -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    u64::try_from(now.saturating_add(ahead).as_millis()).unwrap_or(u64::MAX)
}
