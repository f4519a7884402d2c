//! The calls of one model turn: reads together, writes alone and in order.

use crate::error::Stage;
use crate::future::join;
use crate::{Call, ErrorKind, Outcome, Registry, ToolError};

pub(crate) async fn call_all<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    calls: Vec<Call>,
) -> Vec<Outcome> {
    let writes = |call: &Call| {
        registry
            .view
            .entry(call.tool())
            .is_some_and(|entry| !entry.read_only)
    };
    let mut outcomes = Vec::with_capacity(calls.len());
    // The write that later ones may depend on, and that is not known to have ended.
    let mut unsettled: Option<String> = None;
    let mut calls = calls.into_iter().peekable();
    while let Some(call) = calls.next() {
        if !writes(&call) {
            let mut reads = vec![registry.call_one(context, call)];
            while let Some(call) = calls.next_if(|call| !writes(call)) {
                reads.push(registry.call_one(context, call));
            }
            outcomes.extend(join(reads, registry.view.shared.options.max_concurrency).await);
        } else if let Some(earlier) = &unsettled {
            outcomes.push(super::refuse(&call, held_back(call.tool(), earlier)));
        } else {
            let outcome = registry.call_one(context, call).await;
            unsettled = outcome
                .error()
                .and_then(|error| why_unsettled(outcome.tool(), error));
            outcomes.push(outcome);
        }
    }
    outcomes
}

fn why_unsettled(tool: &str, error: &ToolError) -> Option<String> {
    let why = match error.kind() {
        ErrorKind::ConfirmationRequired => "awaits approval",
        ErrorKind::InProgress => "is still running",
        _ if error.leaves_doubt() => "may or may not have taken effect",
        _ => return None,
    };
    Some(format!("the earlier call to {tool} {why}"))
}

fn held_back(tool: &str, why: &str) -> ToolError {
    ToolError::new(
        ErrorKind::Cancelled,
        format!("{tool} was not run, because {why}."),
    )
    .with_hint("Once that is settled, call it again if it is still needed.")
    .at(Stage::NotRun)
}
