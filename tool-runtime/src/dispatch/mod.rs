//! A call's one way through the stages:
//!
//! find → parse → check and repair → deserialize → hooks → replay → confirm → run → map error → hooks → shape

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

use serde_json::Value;
use tracing::Span;

pub(crate) use batch::call_all;
pub(crate) use shape::Shape;

use crate::application::{Application, InContext};
use crate::call::{Body, Host};
use crate::check::{Report, Settings};
use crate::error::Stage;
use crate::json::Json;
use crate::registry::{Entry, Options, View};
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
        let (view, application) = (
            &*registry.view,
            InContext {
                code: &registry.code,
                context,
            },
        );
        let outcome = match admit(view, name, &arguments, &mut value, &mut report, &span) {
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

pub(crate) async fn resume<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    token: &str,
    decision: Decision,
) -> Outcome {
    let application = InContext {
        code: &registry.code,
        context,
    };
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

impl Journey<'_> {
    /// The handler deserializes each parameter just before it enters the function.
    async fn run(&self, safe_to_repeat: bool) -> Result<Body, ToolError> {
        run::unless_cancelled(self.entry, self.host)?;
        let call = run::info(self.entry, self.host);
        match run::start(self.entry, self.application, self.arguments, &call).await {
            Ok(returned) => Ok(returned.0),
            Err(error) => Err(self.failure(error, safe_to_repeat)),
        }
    }

    #[cold]
    fn failure(&self, error: ToolError, safe_to_repeat: bool) -> ToolError {
        if error.0.stage == Stage::Unreadable {
            return deserialize::refusal(self.entry, self.arguments).into_error(&self.entry.name);
        }
        map_error::map_error(self.view, self.entry, error, Stage::Ran { safe_to_repeat })
    }
}

/// Finds the tool, and puts its checked arguments in `value`.
fn admit<'a>(
    view: &'a View,
    name: &str,
    arguments: &'a Arguments<'_>,
    value: &mut Json<'a>,
    report: &mut Report,
    span: &Span,
) -> Result<&'a Entry, ToolError> {
    let _entered = span.enter();
    let entry = find::find(view, name)?;
    if checked(entry, &view.shared.options, arguments, value, report) {
        Ok(entry)
    } else {
        Err(std::mem::take(report).into_error(name))
    }
}

/// Parses into `value`, checks and repairs, and says whether the call may go on.
fn checked<'a>(
    entry: &'a Entry,
    options: &Options,
    arguments: &'a Arguments<'_>,
    value: &mut Json<'a>,
    report: &mut Report,
) -> bool {
    let Some(size) = parse::parse(arguments, options, value, report) else {
        return false;
    };
    let settings = Settings {
        repair: options.repair,
        drop_blanks: entry.read_only,
        max_depth: options.max_depth,
    };
    entry.check.run(value, size, settings, report);
    if !report.is_clean() {
        // A bad date beside a bad count should not cost the model a second try.
        deserialize::verify(entry, value, report);
    }
    report.is_clean()
}

/// Goes as far as deserializing, and gives the value that the function would get.
fn verified(entry: &Entry, options: &Options, arguments: &Arguments<'_>) -> Result<Value, Report> {
    let (mut value, mut report) = (Json::Null, Report::default());
    if !checked(entry, options, arguments, &mut value, &mut report) {
        return Err(report);
    }
    deserialize::to_value(entry, &value)
}

pub(crate) fn check(
    view: &View,
    name: &str,
    arguments: &Arguments<'_>,
) -> Result<Value, ToolError> {
    verified(find::find(view, name)?, &view.shared.options, arguments)
        .map_err(|report| report.into_error(name))
}

/// Why a call that the programmer wrote would be refused.
pub(crate) fn objection(
    entry: &Entry,
    options: &Options,
    arguments: &Arguments<'_>,
) -> Option<String> {
    verified(entry, options, arguments).err()?.summary()
}
