//! Plays every task that has no trace yet, one request at a time.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use tool_runtime::escape_hidden;

use crate::play::play;
use crate::tap::Source;
use crate::task::Task;
use crate::trace::{Side, Writer};

const MAX_FAILURES_IN_A_ROW: u32 = 3;

pub async fn run(tasks: &[Task], url: &str, model: &str, file: &Path) -> Result<()> {
    let (mut writer, mut traces) = Writer::open(file)?;
    for trace in &traces {
        let is_known = |task: &Task| task.id == trace.task && task.request == trace.request;
        ensure!(
            trace.model == model && tasks.iter().any(is_known),
            "the trace of {} is from another model or other tasks; use a new file",
            trace.task
        );
    }
    let (total, mut in_a_row) = (tasks.len() * Side::BOTH.len(), 0);
    // A side's requests start alike, so playing them together lets the server's prompt cache work.
    for side in Side::BOTH {
        for task in tasks {
            if (traces.iter()).any(|trace| trace.side == side && trace.task == task.id) {
                continue;
            }
            let (name, start) = (format!("{} {}", side.name(), task.id), Instant::now());
            match play(task, side, model, Source::Server(url.to_owned())).await {
                Ok((mut trace, bodies)) => {
                    if !traces.iter().any(|trace| trace.side == side) {
                        trace.first_body = bodies.into_iter().next();
                    }
                    writer.append(&trace)?;
                    let passed = trace.verdict.passed();
                    eprintln!(
                        "{}/{total} {name}: {}, {} turns, {} s",
                        traces.len() + 1,
                        if passed { "passed" } else { "failed" },
                        trace.turns.len(),
                        start.elapsed().as_secs()
                    );
                    traces.push(trace);
                    in_a_row = 0;
                }
                Err(error) => {
                    let error = escape_hidden(&format!("{error:#}"));
                    eprintln!("{name} is not scored: {error}");
                    in_a_row += 1;
                    ensure!(
                        in_a_row < MAX_FAILURES_IN_A_ROW,
                        "the endpoint failed {in_a_row} times in a row; run this again to go on"
                    );
                }
            }
        }
    }
    let left = total.saturating_sub(traces.len());
    ensure!(left == 0, "{left} not scored; run this again to retry");
    Ok(())
}
