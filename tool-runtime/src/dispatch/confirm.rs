//! Holds a call until a person decides. The token goes to the host alone, so a model cannot approve
//! its own call.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tool_schema::json::{Json, parse, to_canonical_text, to_text};
use tool_schema::text::{append, escape_truncated};

use super::handlers::{DynHandlers, scoped_store};
use super::invocation::Invocation;
use crate::call::{Call, Decision, Pending};
use crate::catalog::{RegisteredTool, View};
use crate::error::{ErrorKind, Stage, ToolError};
use crate::hook::CheckedCall;
use crate::platform::BoxFuture;
use crate::store::{ScopedStore, Stored, now_ms, random_token};

const KIND: &str = "pending";
/// The format of a serialized `Pending`.
const PENDING_VERSION: u32 = 1;
/// The most characters of a person's reason that the model is given.
const REASON: usize = 1000;

/// Part of the stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct HeldCall {
    tool: String,
    /// As text, so that every digit comes back.
    arguments: String,
    /// The arguments without the defaults that their types give, where that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sent: Option<String>,
    call_id: Option<String>,
    /// From `Call::with_key`.
    pub(super) key: Option<String>,
    /// Why the hooks asked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) reasons: Vec<String>,
}

impl HeldCall {
    /// Whether `arguments`, with today's defaults, are what the person was shown.
    pub(super) fn is_for<'a>(&self, tool: &'a RegisteredTool, arguments: &Json<'a>) -> bool {
        let given = to_canonical_text(&tool.signature.schema.with_defaults(arguments));
        self.tool == tool.name
            && parse(&self.arguments, 256).is_ok_and(|held| to_canonical_text(&held) == given)
    }

    /// The arguments as the model sent them. A host may pass back those of the `Pending` instead, in
    /// which a default could be masked.
    pub(super) fn as_sent(&self, tool: &RegisteredTool) -> Option<Json<'static>> {
        let sent = parse(self.sent.as_ref()?, 256).ok()?;
        self.is_for(tool, &sent).then(|| sent.into_owned())
    }
}

pub(super) async fn hold(
    invocation: &Invocation<'_>,
    store: &ScopedStore<'_>,
    call: &CheckedCall,
    prompt: String,
    reasons: &[String],
    key: Option<&str>,
) -> Result<Pending, ToolError> {
    let ttl = invocation.view.catalog.config.confirmation_ttl;
    let token = random_token()?;
    let (tool, call_id) = (call.tool().to_owned(), call.id().map(str::to_owned));
    let schema = &invocation.tool.signature.schema;
    let arguments = to_text(&schema.with_defaults(invocation.arguments));
    let held = HeldCall {
        tool: tool.clone(),
        sent: Some(to_text(invocation.arguments)).filter(|sent| *sent != arguments),
        arguments,
        call_id: call_id.clone(),
        key: key.map(str::to_owned),
        reasons: reasons.to_vec(),
    };
    let expires_at_ms = now_ms(ttl);
    let (key, record) = (store.key(KIND, &[&token]), ScopedStore::encode(&held)?);
    store.swap(&key, None, Some(&record), ttl).await?;
    let mut reason = prompt;
    reasons.iter().for_each(|part| append(&mut reason, part));
    if reason.trim().is_empty() {
        reason = format!(
            "Your approval is needed: {}.",
            call.declaration().title().unwrap_or(&tool)
        );
    }
    Ok(Pending {
        version: PENDING_VERSION,
        token,
        tool,
        arguments: call.arguments().clone(),
        reason,
        call_id,
        expires_at_ms,
    })
}

pub(super) fn required(tool: &str) -> ToolError {
    ToolError::new(
        ErrorKind::ConfirmationRequired,
        format!("{tool} was not run: it needs the user's approval."),
    )
    .at(Stage::NotRun)
}

/// The call that `token` holds. The token is not used up.
pub(super) fn held_call<'a>(
    view: &'a View,
    handlers: &'a dyn DynHandlers,
    token: &'a str,
) -> BoxFuture<'a, Result<Call, ToolError>> {
    Box::pin(async move {
        let store = scoped_store(view, handlers)?;
        let stored = store.get(&store.key(KIND, &[token])).await?;
        let held: HeldCall = stored.ok_or_else(no_such_token)?.record;
        let mut call = Call::new(held.tool, held.sent.unwrap_or(held.arguments));
        call.options.id = held.call_id.map(Into::into);
        Ok(call)
    })
}

/// Uses up `token`, if it holds exactly this call. Of several at once, one succeeds.
pub(super) async fn redeem(
    invocation: &Invocation<'_>,
    store: &ScopedStore<'_>,
    token: &str,
    decision: &Decision,
) -> Result<HeldCall, ToolError> {
    let (tool, arguments) = (invocation.tool.declaration.name(), invocation.arguments);
    let key = store.key(KIND, &[token]);
    let Stored::<HeldCall> { record, bytes } = store.get(&key).await?.ok_or_else(no_such_token)?;
    let keys = record.key.as_deref().zip(invocation.options.key.as_deref());
    let other_key = keys.is_some_and(|(held, given)| held != given);
    let is_edit = matches!(decision, Decision::Edit(_)) && record.tool == tool;
    if other_key || !(is_edit || record.is_for(invocation.tool, arguments)) {
        let error = ToolError::conflict(format!(
            "{tool} was not run: the approval is for a different call."
        ));
        return Err(error
            .with_hint("Make the call again, so that the user is asked about it.")
            .at(Stage::NotRun));
    }
    if !store.swap(&key, Some(&bytes), None, Duration::ZERO).await? {
        return Err(no_such_token());
    }
    match decision {
        Decision::Approve | Decision::Edit(_) => Ok(record),
        Decision::Unavailable => {
            let message = format!(
                "{tool} was not run: it needs the user's approval, which cannot be asked for here."
            );
            let error = ToolError::forbidden(message).with_code("confirmation_unavailable");
            Err(error
                .with_hint("It takes a client that can ask the user.")
                .at(Stage::NotRun))
        }
        Decision::Deny(reason) => {
            let mut message = format!("The user declined {tool}, so it was not run.");
            if !reason.trim().is_empty() {
                append(
                    &mut message,
                    &format!("Their reason: {}", escape_truncated(reason.trim(), REASON)),
                );
            }
            Err(ToolError::forbidden(message)
                .with_code("declined")
                .at(Stage::NotRun))
        }
    }
}

/// Every case gets this one answer, so that a guess at another scope's token learns nothing.
fn no_such_token() -> ToolError {
    ToolError::not_found("This decision ran nothing: the request has expired, or was already decided.")
        .with_code("confirmation_expired")
        .with_hint("Check the present state. If the call is still needed, make it again, and the user will be asked anew.")
        .at(Stage::NotRun)
}
