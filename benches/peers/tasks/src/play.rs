//! Plays one task on one side, on a new database.

use anyhow::Result;
use serde_json::Value;

use crate::judge::judge;
use crate::shop::Shop;
use crate::sides::setup::Setup;
use crate::sides::{ours, rig};
use crate::tap::{Source, Tap};
use crate::task::Task;
use crate::trace::{Side, Trace, VERSION};

/// Gives the trace and every request's body. An error means that the task was not scored.
pub async fn play(
    task: &Task,
    side: Side,
    model: &str,
    source: Source,
) -> Result<(Trace, Vec<Value>)> {
    let (shop, tap) = (Shop::new()?, Tap::start(source).await?);
    let before = shop.statuses()?;
    let setup = Setup {
        request: &task.request,
        model,
        shop: &shop,
        tap: &tap,
    };
    let ending = match side {
        Side::Ours => ours::play(&setup).await?,
        Side::Rig => rig::play(&setup).await?,
    };
    let record = tap.finish()?;

    let mut changes = shop.statuses()?;
    changes.retain(|order, status| before.get(order) != Some(status));
    let made_a_call = record.turns.iter().any(|turn| !turn.calls.is_empty());
    let trace = Trace {
        version: VERSION,
        task: task.id.clone(),
        side,
        kind: task.kind,
        model: model.to_owned(),
        request: task.request.clone(),
        verdict: judge(task, &changes, &ending.answer, made_a_call),
        changes,
        answer: ending.answer,
        stopped: ending.stopped,
        turns: record.turns,
        first_body: None,
    };
    Ok((trace, record.bodies))
}
