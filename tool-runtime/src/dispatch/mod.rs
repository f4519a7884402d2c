//! A call's one way through the stages:
//!
//! find → parse → check and repair → deserialize → hooks → replay → confirm → run → map error → hooks → shape

mod batch;
mod confirm;
mod deserialize;
mod find;
mod hooks;
mod map_error;
mod parse;
mod replay;
mod run;
mod shape;
mod trace;

use std::pin::pin;

use serde_json::Value;
use tracing::Instrument;

pub(crate) use batch::call_all;
pub(crate) use map_error::cause;
pub(crate) use shape::Shape;

use crate::call::{Body, Host};
use crate::check::{Report, Settings};
use crate::error::Stage;
use crate::json::Json;
use crate::registry::{Entry, Options};
use crate::{
    Arguments, Call, CheckedCall, Decision, Outcome, Pending, Registry, Repair, ToolError,
};
use replay::{Attempt, Turn};

pub(crate) async fn call<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    name: &str,
    arguments: Arguments<'_>,
    host: Host,
) -> Outcome {
    let span = trace::span(name, host.id.as_deref());
    // Pinned here, so that the span wraps a pointer and the state is never copied.
    let stages = pin!(async {
        let entry = find::find(registry, name)?;
        let (arguments, repairs) = checked(entry, &registry.shared.options, &arguments)
            .map_err(|report| report.into_error(name))?;
        let journey = Journey {
            registry,
            context,
            entry,
            arguments: &arguments,
            host: &host,
        };
        // Boxed, so that the calls that need no guard do not carry its state.
        let mut outcome = if journey.is_guarded() {
            Box::pin(journey.guarded()).await?
        } else {
            Outcome::new(name, &host, journey.run().await)
        };
        outcome.repairs = repairs;
        shape::shape(entry, &arguments, &mut outcome);
        Ok(outcome)
    });
    let ended = if span.is_none() {
        stages.await
    } else {
        stages.instrument(span.clone()).await
    };
    let outcome = ended.unwrap_or_else(|refusal| Outcome::new(name, &host, Err(refusal)));
    trace::record(&span, &outcome);
    outcome
}

pub(crate) async fn resume<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    token: &str,
    decision: Decision,
) -> Outcome {
    match async { confirm::recall(&registry.shared.guards.ledger(context)?, token).await }.await {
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
struct Journey<'j, C> {
    registry: &'j Registry<C>,
    context: &'j C,
    entry: &'j Entry,
    arguments: &'j Json<'j>,
    host: &'j Host,
}

enum Passage {
    Ran(Body),
    Replayed(Body),
    Held(Pending),
}

impl<C: Sync> Journey<'_, C> {
    fn is_guarded(&self) -> bool {
        self.entry.confirm
            || self.host.decision.is_some()
            || replay::applies(self.entry, self.host.key.as_deref())
            || !self.registry.shared.guards.hooks.is_empty()
    }

    async fn guarded(&self) -> Result<Outcome, ToolError> {
        let Self {
            registry,
            context,
            entry,
            host,
            ..
        } = *self;
        let name = entry.declaration.name();
        let arguments = deserialize::to_value(entry, self.arguments)
            .map_err(|report| report.into_error(name))?;
        let mut call = CheckedCall {
            declaration: entry.declaration.clone(),
            arguments,
            id: host.id.clone(),
            approved: false,
        };
        let (ended, pending, replayed) = match self.through_guards(&mut call).await {
            Ok(Passage::Ran(body)) => (Ok(body), None, false),
            Ok(Passage::Replayed(body)) => (Ok(body), None, true),
            Ok(Passage::Held(pending)) => {
                (Err(confirm::required(name)), Some(Box::new(pending)), false)
            }
            Err(error) => (Err(error), None, false),
        };
        let mut outcome = Outcome::new(name, host, ended);
        (outcome.pending, outcome.replayed) = (pending, replayed);
        hooks::after(registry, entry, context, &call, &mut outcome).await;
        Ok(outcome)
    }

    async fn through_guards(&self, call: &mut CheckedCall) -> Result<Passage, ToolError> {
        let Self {
            registry,
            context,
            entry,
            arguments,
            host,
        } = *self;
        let guards = &registry.shared.guards;
        run::unless_cancelled(entry, host)?;
        let mut key = host.key.as_deref().map(str::to_owned);
        if let Some((token, decision)) = host.decision.as_deref() {
            key = confirm::redeem(
                &guards.ledger(context)?,
                token,
                decision,
                call.tool(),
                arguments,
            )
            .await?
            .key;
            call.approved = true;
        }

        let reasons = hooks::before(registry, entry, context, call).await?;
        let must_ask = !call.approved && (entry.confirm || !reasons.is_empty());
        let runs_once = replay::applies(entry, key.as_deref());
        if !must_ask && !runs_once {
            return self.run().await.map(Passage::Ran);
        }

        let ledger = guards.ledger(context)?;
        let attempt = Attempt::new(&ledger, entry, arguments, key.as_deref());
        if runs_once && let Some(body) = attempt.earlier().await? {
            return Ok(Passage::Replayed(body));
        }
        if must_ask {
            return confirm::hold(
                &ledger,
                call,
                arguments,
                host,
                &reasons,
                guards.confirmation_ttl,
            )
            .await
            .map(Passage::Held);
        }
        match attempt.claim().await? {
            Turn::Done(body) => Ok(Passage::Replayed(body)),
            Turn::Ours(claim) => {
                // Whatever the hints say, a repeat of this one would not be run.
                let ended = self.run_as(false).await;
                claim.settle(&ended).await;
                ended.map(Passage::Ran)
            }
        }
    }

    fn run(&self) -> impl Future<Output = Result<Body, ToolError>> {
        self.run_as(self.entry.idempotent)
    }

    /// The handler deserializes each parameter just before it enters the function.
    async fn run_as(&self, safe_to_repeat: bool) -> Result<Body, ToolError> {
        let Self {
            registry,
            context,
            entry,
            arguments,
            host,
        } = *self;
        run::unless_cancelled(entry, host)?;
        match run::run(
            entry,
            &registry.shared.handlers[entry.index],
            context,
            arguments,
            host,
        )
        .await
        {
            Ok(returned) => Ok(returned.0),
            Err(error) if error.0.stage == Stage::Unreadable => {
                Err(deserialize::refusal(entry, arguments).into_error(entry.declaration.name()))
            }
            Err(error) => Err(map_error::map_error(
                registry,
                entry,
                error,
                Stage::Ran { safe_to_repeat },
            )),
        }
    }
}

/// Parses, checks and repairs.
fn checked<'a>(
    entry: &'a Entry,
    options: &Options,
    arguments: &'a Arguments<'_>,
) -> Result<(Json<'a>, Vec<Repair>), Report> {
    let mut report = Report::default();
    let Some((mut value, size)) = parse::parse(arguments, options, &mut report) else {
        return Err(report);
    };
    let settings = Settings {
        repair: options.repair,
        drop_blanks: entry.read_only,
        max_depth: options.max_depth,
    };
    entry.check.run(&mut value, size, settings, &mut report);
    if report.is_clean() {
        return Ok((value, report.repairs));
    }
    // A bad date beside a bad count should not cost the model a second try.
    deserialize::verify(entry, &value, &mut report);
    Err(report)
}

/// Goes as far as deserializing, and gives the value that the function would get.
fn verified(entry: &Entry, options: &Options, arguments: &Arguments<'_>) -> Result<Value, Report> {
    let (arguments, _) = checked(entry, options, arguments)?;
    deserialize::to_value(entry, &arguments)
}

pub(crate) fn check<C>(
    registry: &Registry<C>,
    name: &str,
    arguments: &Arguments<'_>,
) -> Result<Value, ToolError> {
    verified(
        find::find(registry, name)?,
        &registry.shared.options,
        arguments,
    )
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
