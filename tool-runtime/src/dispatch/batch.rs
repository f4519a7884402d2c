//! The calls of one model turn: reads together, writes alone and in order.

use super::handlers::BoundHandlers;
use super::pipeline::{call_one, refuse};
use crate::call::{Call, Outcome};
use crate::catalog::View;
use crate::error::{ErrorKind, Stage, ToolError};
use crate::future::join;

pub(crate) async fn call_all<C: Sync>(
    view: &View,
    handlers: BoundHandlers<'_, C>,
    calls: Vec<Call>,
) -> Vec<Outcome> {
    let writes = |call: &Call| view.get(call.tool()).is_some_and(|tool| !tool.read_only);
    let mut outcomes = Vec::with_capacity(calls.len());
    // The write that later ones may depend on, and that is not known to have ended.
    let mut unsettled: Option<String> = None;
    let mut calls = calls.into_iter().peekable();
    while let Some(call) = calls.next() {
        if !writes(&call) {
            let mut reads = vec![call_one(view, handlers, call)];
            while let Some(call) = calls.next_if(|call| !writes(call)) {
                reads.push(call_one(view, handlers, call));
            }
            outcomes.extend(join(reads, view.catalog.config.max_concurrency).await);
        } else if let Some(earlier) = &unsettled {
            outcomes.push(refuse(&call, held_back(call.tool(), earlier)));
        } else {
            let outcome = call_one(view, handlers, call).await;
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
        _ if error.may_have_taken_effect() => "may or may not have taken effect",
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
