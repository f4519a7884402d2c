//! The version of what this crate stores.

use serde::{Deserialize, Serialize};

/// Later releases must go on reading it.
const CURRENT: u32 = 1;

/// A field that is written as the current version, and refuses to be read as any other.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(crate) struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        CURRENT
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            CURRENT => Ok(Self),
            _ => Err(format!(
                "this chat was saved in version {version}, and this release reads {CURRENT}"
            )),
        }
    }
}
