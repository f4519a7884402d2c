//! Runs the function, and has an answer whatever it does: return, panic, hang or get cancelled.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use futures_timer::Delay;

use super::invocation::Invocation;
use crate::call::{CallInfo, Cancel, wait_cancelled};
use crate::catalog::RegisteredTool;
use crate::error::{ErrorKind, Stage, ToolError};
use crate::future::{CatchUnwind, catch_panic, race};
use crate::result::Body;
use crate::tool::{Answer, Input, Job, Returned, Started};

impl Invocation<'_> {
    /// The handler deserializes each parameter just before it enters the function.
    pub(super) async fn run(&self, safe_to_repeat: bool) -> Result<Body, ToolError> {
        self.refuse_if_cancelled()?;
        let tool = self.tool;
        let deadline = tool
            .timeout
            .and_then(|timeout| Instant::now().checked_add(timeout));
        let call = CallInfo::new(self.options.clone(), deadline);
        match self.start(&call).await {
            Ok(Returned(Some(body))) => Ok(body),
            Ok(Returned(None)) => {
                let report = tool.signature.refusal(self.arguments);
                Err(ToolError::from_report(&tool.name, report))
            }
            Err(error) => Err(self.map_error(error, Stage::Ran { safe_to_repeat })),
        }
    }

    pub(super) fn refuse_if_cancelled(&self) -> Result<(), ToolError> {
        if self.options.is_cancelled() {
            let message = format!("{} was cancelled before it ran.", self.tool.name);
            return Err(ToolError::new(ErrorKind::Cancelled, message).at(Stage::NotRun));
        }
        Ok(())
    }

    async fn start(&self, call: &CallInfo) -> Answer {
        let tool = self.tool;
        let input = Input {
            arguments: self.arguments,
            bindings: &tool.signature.bindings,
            call,
        };
        let work = match catch_panic(|| self.handlers.start(tool.index, input))? {
            Started::Running(work) => work,
            Started::Ready(job) => Box::pin(on_thread(tool, job, input)),
            Started::Ended(answer) => return answer,
        };
        let (work, mut on_drop) = (CatchUnwind(Some(work)), CancelOnDrop(Some(call)));
        let answer = if call.deadline().is_none() && call.options.cancel.is_none() {
            work.await?
        } else {
            // The timer is boxed, so that a call without one has a small future.
            Box::pin(race(work, async { Err(interruption(tool, call).await) })).await?
        };
        on_drop.0 = None;
        answer
    }
}

/// On drop, marks the call cancelled, so that a blocking tool can stop.
struct CancelOnDrop<'a>(Option<&'a CallInfo>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(call) = self.0 {
            call.abandon();
        }
    }
}

/// Waits for the host's cancel or the deadline.
async fn interruption(tool: &RegisteredTool, call: &CallInfo) -> ToolError {
    let name = &tool.name;
    let cancelled = async {
        wait_cancelled(call.options.cancel.as_ref()).await;
        ToolError::new(
            ErrorKind::Cancelled,
            format!("{name} was cancelled while it ran."),
        )
    };
    let timed_out = async {
        let (Some(deadline), Some(timeout)) = (call.deadline(), tool.timeout) else {
            return std::future::pending().await;
        };
        Delay::new(deadline.saturating_duration_since(Instant::now())).await;
        ToolError::timeout(format!(
            "{name} gave no answer within {}.",
            in_words(timeout)
        ))
    };
    race(cancelled, timed_out).await
}

fn in_words(time: Duration) -> String {
    if time.subsec_nanos() == 0 {
        format!("{} s", time.as_secs())
    } else {
        format!("{} ms", time.as_millis())
    }
}

/// A thread for each call, and no pool: a tool that hangs cannot then starve the others.
async fn on_thread(tool: &RegisteredTool, job: Job, input: Input<'_>) -> Answer {
    let (arguments, bindings, call) = (
        input.arguments.clone().into_owned(),
        Arc::clone(&tool.signature.bindings),
        input.call.clone(),
    );
    let (span, subscriber) = (
        tracing::Span::current(),
        tracing::dispatcher::get_default(Clone::clone),
    );
    let (send, receive) = mpsc::channel();
    let done = Cancel::new();
    let signal = done.clone();
    let spawned = std::thread::Builder::new()
        .name(tool.declaration.name().to_owned())
        .spawn(move || {
            let work = || {
                span.in_scope(|| {
                    job(Input {
                        arguments: &arguments,
                        bindings: &bindings,
                        call: &call,
                    })
                })
            };
            // The receiver is gone after a timeout.
            let _ = send.send(
                catch_panic(|| tracing::dispatcher::with_default(&subscriber, work)).flatten(),
            );
            signal.cancel();
        });
    spawned.map_err(|error| {
        ToolError::unavailable("The server is too busy to run this now.").with_source(error)
    })?;
    done.cancelled().await;
    receive.try_recv().map_err(ToolError::unknown)?
}
