use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What a conversation must remember between requests. Keep it on the server: whoever can edit it
/// can lift the caps, though never reach a tool outside the view.
///
/// It holds tool names, counts and hashes, and no arguments. Later releases will read it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    version: Version,
    pub(crate) calls: u32,
    /// How often each failure has occurred, by its hash.
    pub(crate) failures: BTreeMap<String, u32>,
    pub(crate) stop: Option<Stop>,
    /// The deferred tools that are now declared, in the order found.
    pub(crate) found: Vec<String>,
}

/// Why a conversation runs no more calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// The model has made all the calls that it may.
    CallLimit,
    /// The model kept making a call that cannot succeed.
    RepeatedFailure,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Version;

const VERSION: u32 = 1;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        VERSION.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            VERSION => Ok(Self),
            other => Err(D::Error::custom(format!(
                "this conversation was saved in format {other}, and this release reads {VERSION}"
            ))),
        }
    }
}
