//! Runs the application's hooks (middleware), before and after the function.

use std::time::Duration;

use super::interrupt::{Interruption, interruption, unless};
use super::invocation::Invocation;
use crate::call::Outcome;
use crate::error::{Stage, ToolError};
use crate::future::catch_async;
use crate::hook::{CheckedCall, Verdict};
use crate::platform::Instant;

/// How long an `after` hook may go on after a cancel, so that cancelled calls are still audited.
const GRACE: Duration = Duration::from_secs(1);

/// The reasons for asking a person, if no hook refuses.
pub(super) async fn before(
    invocation: &Invocation<'_>,
    call: &CheckedCall,
) -> Result<Vec<String>, ToolError> {
    let handlers = invocation.handlers;
    let mut reasons = Vec::new();
    for hook in 0..handlers.hook_count() {
        let verdict = catch_async(|| handlers.before(hook, call));
        let verdict = unless(interrupted(invocation, None), verdict).await;
        let refusal = match verdict.map_err(|why| why.before_running(call.tool(), "a check"))? {
            Ok(Verdict::Allow) => continue,
            Ok(Verdict::Ask(reason)) => {
                reasons.push(reason);
                continue;
            }
            Ok(Verdict::Refuse(error)) => error,
            Err(panic) => hook_panicked(
                &panic,
                format!("{} was not run: a check on it failed.", call.tool()),
            ),
        };
        return Err(invocation.map_error(refusal, Stage::NotRun));
    }
    Ok(reasons)
}

pub(super) async fn after(invocation: &Invocation<'_>, call: &CheckedCall, outcome: &mut Outcome) {
    let handlers = invocation.handlers;
    let hooks = handlers.hook_count();
    let stage = outcome.error().map_or(
        Stage::Ran {
            safe_to_repeat: invocation.tool.idempotent,
        },
        |error| error.0.stage,
    );
    for hook in 0..hooks {
        let ended = if outcome.is_error() { "failed" } else { "ran" };
        let lent = &mut *outcome;
        let work = catch_async(move || handlers.after(hook, call, lent));
        let (error, how) = match unless(interrupted(invocation, Some(GRACE)), work).await {
            Ok(Ok(())) => continue,
            Ok(Err(panic)) => (panic, "failed"),
            Err(why) => (why.while_running(call.tool()), "did not finish"),
        };
        // The hook may have been about to redact something.
        let message = format!(
            "{} {ended}, but its answer is withheld: a check on it {how}.",
            call.tool()
        );
        outcome.set_error(error.with_message(message).with_retryable(false));
    }
    // A hook's own error may point to a tool, as a function's may.
    if let Some(error) = outcome.error().filter(|error| !error.0.mapped && hooks > 0) {
        outcome.result = Err(invocation.map_error(error.clone(), stage));
        outcome.refresh(Vec::new());
    }
}

async fn interrupted(invocation: &Invocation<'_>, grace: Option<Duration>) -> Interruption {
    let timeout = invocation.view.catalog.config.hook_timeout;
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    interruption(invocation.options, grace, timeout.zip(deadline)).await
}

fn hook_panicked(panic: &ToolError, message: String) -> ToolError {
    let cause = panic.cause_text().unwrap_or_default();
    tracing::error!(cause, "a hook panicked");
    ToolError::forbidden(message).with_source(cause)
}
