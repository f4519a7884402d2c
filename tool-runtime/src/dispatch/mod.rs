//! A call's one way through the stages:
//!
//! find → parse → check and repair → deserialize → run → map error → shape

mod batch;
mod deserialize;
mod find;
mod map_error;
mod parse;
mod run;
mod shape;
mod trace;

use serde_json::Value;
use tracing::Instrument;

pub(crate) use batch::call_all;

use crate::call::{Host, Shown};
use crate::check::{Report, Settings};
use crate::error::Stage;
use crate::json::Json;
use crate::registry::{Entry, Options};
use crate::{Arguments, Call, Outcome, Registry, Repair, ToolError};

pub(crate) async fn call<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    name: &str,
    arguments: Arguments<'_>,
    host: Host,
) -> Outcome {
    let span = trace::span(name, host.id.as_deref());
    let mut repairs = Vec::new();
    let ended = stages(registry, context, name, &arguments, &host, &mut repairs)
        .instrument(span.clone())
        .await;
    let outcome = outcome(name, host, repairs, ended);
    trace::record(&span, &outcome);
    outcome
}

async fn stages<C: Sync>(
    registry: &Registry<C>,
    context: &C,
    name: &str,
    arguments: &Arguments<'_>,
    host: &Host,
    repairs: &mut Vec<Repair>,
) -> Result<Shown, ToolError> {
    let entry = find::find(registry, name)?;
    let (arguments, made) = checked(entry, &registry.shared.options, arguments)
        .map_err(|report| report.into_error(name))?;
    *repairs = made;
    // The handler deserializes each parameter just before it enters the function.
    match run::run(
        entry,
        &registry.shared.handlers[entry.index],
        context,
        &arguments,
        host,
    )
    .await
    {
        Ok(returned) => Ok(shape::shape(returned.0)),
        Err(error) if error.0.stage == Stage::Unreadable => {
            Err(deserialize::refusal(entry, &arguments).into_error(name))
        }
        Err(error) => Err(map_error::map_error(registry, entry, error)),
    }
}

/// Answers a call without looking at it.
fn refuse(call: &Call, error: ToolError) -> Outcome {
    let outcome = outcome(call.name(), call.host.clone(), Vec::new(), Err(error));
    trace::record(&trace::span(call.name(), call.id()), &outcome);
    outcome
}

fn outcome(
    name: &str,
    host: Host,
    repairs: Vec<Repair>,
    ended: Result<Shown, ToolError>,
) -> Outcome {
    let (shown, error) = match ended {
        Ok(shown) => (shown, None),
        Err(error) => (Shown::new(error.to_string(), None), Some(error)),
    };
    Outcome {
        tool: name.to_owned(),
        call_id: host.id,
        repairs,
        shown,
        error,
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
