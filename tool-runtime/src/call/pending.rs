use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::platform::SystemTime;

/// A call that is waiting for human approval. It comes from [`Outcome::pending`](crate::Outcome::pending).
///
/// Show the person the tool, the arguments and the reason, through [`escape_hidden`](crate::escape_hidden). Then pass
/// the token and their [`Decision`] to [`Registry::resume`](crate::Registry::resume). Never show the token to the
/// model.
///
/// ```
/// use tool_runtime::{Decision, Registry, escape_hidden, tool, tools};
///
/// /// Pay an order's price back to the customer.
/// #[tool(destructive, confirm)]
/// fn refund(
///     /// The order's number.
///     order: u32,
/// ) -> String {
///     format!("Order {order} was refunded.")
/// }
///
/// # pollster::block_on(async {
/// let registry = Registry::builder().tools(tools![refund]).single_user().build()?;
/// let held = registry.call(&(), "refund", r#"{"order": 42}"#).await;
/// let pending = held.pending().unwrap();
///
/// let question = escape_hidden(&format!("Run {} with {}?", pending.tool(), pending.arguments()));
/// assert_eq!(question, r#"Run refund with {"order":42}?"#);
///
/// let done = registry.resume(&(), pending.token(), Decision::Approve).await;
/// assert_eq!(done.text(), "Order 42 was refunded.");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
///
/// It can be serialized, as for a web page. An approval runs the call that is in the store, so a change to a
/// serialized `Pending` has no effect. `Debug` leaves out the token. See [guards](crate::manual::guards) for more.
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
    /// The secret to pass to [`Registry::resume`](crate::Registry::resume). It works once, and only in the call's
    /// [scope](crate::RegistryBuilder::scope).
    pub fn token(&self) -> &str {
        &self.token
    }

    /// The tool's registered name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The arguments that an approval would run with: repaired, and with their defaults filled in.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// The text to show the person: that of the tool's `confirm` function, then the reasons of any
    /// [`Verdict::Ask`](crate::Verdict::Ask). If there is neither, it is a sentence that names the tool.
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

/// A person's answer to a [`Pending`] call, for [`Registry::resume`](crate::Registry::resume).
///
/// ```
/// # use tool_runtime::{Decision, Registry, tool, tools};
/// # /// Delete the notes.
/// # #[tool(destructive, confirm)] fn delete_notes() {}
/// # pollster::block_on(async {
/// # let registry = Registry::builder().tools(tools![delete_notes]).single_user().build()?;
/// # let held = registry.call(&(), "delete_notes", "{}").await;
/// # let pending = held.pending().unwrap();
/// let decision = Decision::Deny("I still need them.".into());
/// let outcome = registry.resume(&(), pending.token(), decision).await;
/// assert_eq!(
///     outcome.error().unwrap().message(),
///     "The user declined delete_notes, so it was not run. Their reason: I still need them."
/// );
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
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
