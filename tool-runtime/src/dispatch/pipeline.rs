//! Takes one call through the stages, in order.

use std::future::poll_fn;
use std::pin::pin;

use tool_schema::validate::Report;
use tracing::Span;

use super::handlers::BoundHandlers;
use super::invocation::Invocation;
use super::postprocess::postprocess;
use super::validate::validate;
use super::{confirm, trace};
use crate::call::{Arguments, Call, CallOptions, Decision, Outcome, Pending, Repair};
use crate::catalog::View;
use crate::error::ToolError;

// An `async fn` would hold each argument twice, and every call moves this future.
#[allow(clippy::manual_async_fn)]
pub(crate) fn dispatch_call<'a, C: Sync>(
    view: &'a View,
    handlers: BoundHandlers<'a, C>,
    name: &'a str,
    arguments: Arguments<'a>,
    options: &'a CallOptions,
) -> impl Future<Output = Outcome> {
    async move {
        let span = trace::span(name, options.id.as_deref());
        let mut report = Report::default();
        let outcome = match validate(view, name, &arguments, &mut report, &span) {
            Ok((tool, value)) => {
                let invocation = Invocation {
                    view,
                    handlers: &handlers,
                    tool,
                    arguments: &value,
                    options,
                };
                let mut outcome = if invocation.is_guarded() {
                    let mut guarded = invocation.guarded();
                    poll_fn(|task| span.in_scope(|| guarded.as_mut().poll(task))).await
                } else {
                    let mut run = pin!(invocation.run(tool.idempotent));
                    let result = poll_fn(|task| span.in_scope(|| run.as_mut().poll(task))).await;
                    Outcome::new(tool.name.clone(), options, result)
                };
                if !report.repairs.is_empty() {
                    outcome.extras().repairs =
                        report.repairs.into_iter().map(Repair::new).collect();
                }
                postprocess(tool, &value, &mut outcome);
                outcome
            }
            Err(refusal) => Outcome::refusal(name, options, refusal),
        };
        trace::record(&span, &outcome);
        outcome
    }
}

pub(crate) async fn call_one<C: Sync>(
    view: &View,
    handlers: BoundHandlers<'_, C>,
    sent: Call,
) -> Outcome {
    let (tool, options) = (sent.tool(), &sent.options);
    let Some((_, Decision::Edit(edit))) = options.decision.as_deref() else {
        return dispatch_call(view, handlers, tool, sent.arguments().into(), options).await;
    };
    let mut outcome = dispatch_call(view, handlers, tool, edit.into(), options).await;
    outcome.mark_edited(edit);
    outcome
}

pub(crate) async fn preflight<C: Sync>(
    view: &View,
    handlers: BoundHandlers<'_, C>,
    call: Call,
) -> Option<Pending> {
    let mut call = call.with_gate(|| async { Err("It is only a preflight.".into()) });
    call.options.decision = None;
    let (mut report, span) = (Report::default(), Span::none());
    let (tool, value) = validate(view, call.tool(), call.arguments(), &mut report, &span).ok()?;
    let invocation = Invocation {
        view,
        handlers: &handlers,
        tool,
        arguments: &value,
        options: &call.options,
    };
    invocation.preflight().await
}

pub(crate) async fn resume<C: Sync>(
    view: &View,
    handlers: BoundHandlers<'_, C>,
    token: &str,
    decision: Decision,
) -> Outcome {
    match confirm::held_call(view, &handlers, token).await {
        Ok(call) => call_one(view, handlers, call.with_decision(token, decision)).await,
        Err(error) => refuse(&Call::new("", ""), error),
    }
}

/// Answers a call without looking at it.
pub(super) fn refuse(call: &Call, error: ToolError) -> Outcome {
    let outcome = Outcome::refused(call, error);
    trace::record(&trace::span(call.tool(), call.id()), &outcome);
    outcome
}
