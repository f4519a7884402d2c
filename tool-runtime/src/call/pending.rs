use std::fmt;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A call that waits for a person's decision.
///
/// Show the person the tool, the arguments and the reason, through
/// [`escape_hidden`](crate::escape_hidden), then pass the token to
/// [`Registry::resume`](crate::Registry::resume). What runs is the call in the store: changing a
/// serialized `Pending` changes nothing. Keep the token from the model.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub(crate) version: u32,
    pub(crate) token: String,
    pub(crate) tool: String,
    pub(crate) arguments: Value,
    pub(crate) reason: String,
    pub(crate) call_id: Option<String>,
    /// In milliseconds since 1970.
    pub(crate) expires_at_ms: u64,
}

impl Pending {
    /// The secret that decides this call, once, within its scope.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// The tool's registered name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// Exactly what would run.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// Why a person is asked.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The id that the model API gave the call.
    pub fn call_id(&self) -> Option<&str> {
        self.call_id.as_deref()
    }

    /// When the token stops working.
    pub fn expires_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_millis(self.expires_at_ms))
            .unwrap_or(SystemTime::UNIX_EPOCH)
    }
}

// Outcomes get logged, and the token must not go with them.
impl fmt::Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending")
            .field("tool", &self.tool)
            .field("arguments", &self.arguments)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

/// A person's answer to a [`Pending`] call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// Run it.
    Approve,
    /// Do not run it. The model is told the reason, which may be empty.
    Deny(String),
    /// Do not run it: there is nobody to ask. The model is told so, and not that the user declined.
    Unavailable,
    /// Run it with these arguments, which are checked like any call's. If a hook has a new reason to
    /// ask, the call is held again. The model is told of the change.
    Edit(Value),
}
