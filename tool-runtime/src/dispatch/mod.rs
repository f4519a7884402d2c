//! A call's one way through the stages:
//!
//! find → parse → check and repair → deserialize → hooks → replay → confirm → run → map error → hooks → shape

mod admit;
mod batch;
mod confirm;
mod deserialize;
mod find;
mod guarded;
mod hooks;
mod map_error;
mod parse;
mod replay;
mod run;
mod shape;
mod trace;

use std::future::poll_fn;
use std::pin::pin;

pub(crate) use admit::{check, objection};
pub(crate) use batch::call_all;
pub(crate) use shape::Shape;

use crate::application::Application;
use crate::call::Host;
use crate::check::Report;
use crate::json::Json;
use crate::registry::{Entry, View};
use crate::{Arguments, Call, Decision, Outcome, Registry, ToolError};

// An `async fn` would hold each argument twice, and every call moves this future.
#[allow(clippy::manual_async_fn)]
pub(crate) fn call<'a, C: Sync>(
    registry: &'a Registry<C>,
    context: &'a C,
    name: &'a str,
    arguments: Arguments<'a>,
    host: &'a Host,
) -> impl Future<Output = Outcome> {
    async move {
        let span = trace::span(name, host.id.as_deref());
        let (mut value, mut report) = (Json::Null, Report::default());
        let (view, application) = (&*registry.view, registry.in_context(context));
        let outcome = match admit::admit(view, name, &arguments, &mut value, &mut report, &span) {
            Ok(entry) => {
                let journey = Journey {
                    view,
                    application: &application,
                    entry,
                    arguments: &value,
                    host,
                };
                let mut outcome = if journey.is_guarded() {
                    let mut guarded = journey.guarded();
                    poll_fn(|task| span.in_scope(|| guarded.as_mut().poll(task))).await
                } else {
                    let mut run = pin!(journey.run(entry.idempotent));
                    let ended = poll_fn(|task| span.in_scope(|| run.as_mut().poll(task))).await;
                    Outcome::new(entry.name.clone(), host, ended)
                };
                if !report.repairs.is_empty() {
                    outcome.extras().repairs = report.repairs;
                }
                shape::shape(entry, &value, &mut outcome);
                outcome
            }
            Err(refusal) => Outcome::refusal(name, host, refusal),
        };
        trace::record(&span, &outcome);
        outcome
    }
}

pub(crate) async fn call_one<C: Sync>(registry: &Registry<C>, context: &C, sent: Call) -> Outcome {
    call(
        registry,
        context,
        sent.tool(),
        sent.arguments().into(),
        &sent.host,
    )
    .await
}

pub(crate) async fn resume<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    token: &str,
    decision: Decision,
) -> Outcome {
    let application = registry.in_context(context);
    match confirm::recall(&registry.view, &application, token).await {
        Ok(call) => {
            registry
                .call_one(context, call.with_decision(token, decision))
                .await
        }
        Err(error) => refuse(&Call::new("", ""), error),
    }
}

/// Answers a call without looking at it.
fn refuse(call: &Call, error: ToolError) -> Outcome {
    let outcome = Outcome::refused(call, error);
    trace::record(&trace::span(call.tool(), call.id()), &outcome);
    outcome
}

/// A call that has passed the check.
struct Journey<'j> {
    view: &'j View,
    application: &'j dyn Application,
    entry: &'j Entry,
    arguments: &'j Json<'j>,
    host: &'j Host,
}
