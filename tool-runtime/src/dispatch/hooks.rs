//! Gives the application's hooks their say, before and after.

use super::map_error::{cause, map_error};
use crate::error::Stage;
use crate::future::Caught;
use crate::registry::Entry;
use crate::{CheckedCall, Outcome, Registry, ToolError, Verdict};

/// The reasons for asking a person, if no hook refuses.
pub(super) async fn before<C: Sync>(
    registry: &Registry<C>,
    entry: &Entry,
    context: &C,
    call: &CheckedCall,
) -> Result<Vec<String>, ToolError> {
    let mut reasons = Vec::new();
    for hook in &registry.shared.guards.hooks {
        let refusal = match Caught::new(|| hook.before(context, call)).await {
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
        return Err(map_error(registry, entry, refusal, Stage::NotRun));
    }
    Ok(reasons)
}

pub(super) async fn after<C: Sync>(
    registry: &Registry<C>,
    entry: &Entry,
    context: &C,
    call: &CheckedCall,
    outcome: &mut Outcome,
) {
    let hooks = &registry.shared.guards.hooks;
    let stage = outcome.error().map_or(
        Stage::Ran {
            safe_to_repeat: entry.declaration.is_idempotent(),
        },
        |error| error.0.stage,
    );
    for hook in hooks {
        let ended = if outcome.is_error() { "failed" } else { "ran" };
        let lent = &mut *outcome;
        if let Err(panic) = Caught::new(move || hook.after(context, call, lent)).await {
            // The hook may have been about to redact something.
            let message = format!(
                "{} {ended}, but its answer is withheld: a check on it failed.",
                call.tool()
            );
            outcome.set_error(panic.with_message(message).with_retryable(false));
        }
    }
    // A hook's own error may point to a tool, as a function's may.
    if let Some(error) = outcome
        .error()
        .filter(|error| !error.0.mapped && !hooks.is_empty())
    {
        outcome.ended = Err(map_error(registry, entry, error.clone(), stage));
        outcome.rewrite(Vec::new());
    }
}

fn hook_panicked(panic: &ToolError, message: String) -> ToolError {
    let cause = cause(panic).unwrap_or_default();
    tracing::error!(cause, "a hook panicked");
    ToolError::forbidden(message).with_source(cause)
}
