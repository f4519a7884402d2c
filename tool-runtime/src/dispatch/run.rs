//! Runs the function, and has an answer whatever it does: return, panic, hang or get cancelled.

use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures_timer::Delay;
use tool_schema::json::Json;

use super::handlers::DynHandlers;
use super::invocation::Invocation;
use super::map_error::map_error;
use crate::call::{CallInfo, CallOptions, Cancel, wait_cancelled};
use crate::catalog::RegisteredTool;
use crate::error::{ErrorKind, Stage, ToolError};
use crate::future::{CatchUnwind, catch_panic, race};
use crate::result::Body;
use crate::tool::{Answer, Input, Job, Returned, Started};

impl Invocation<'_> {
    /// The handler deserializes each parameter just before it enters the function.
    pub(super) async fn run(&self, safe_to_repeat: bool) -> Result<Body, ToolError> {
        refuse_if_cancelled(self.tool, self.options)?;
        let call = info(self.tool, self.options);
        match start(self.tool, self.handlers, self.arguments, &call).await {
            Ok(Returned(Some(body))) => Ok(body),
            Ok(Returned(None)) => {
                let report = self.tool.signature.refusal(self.arguments);
                Err(ToolError::from_report(&self.tool.name, report))
            }
            Err(error) => Err(map_error(
                self.view,
                self.tool,
                error,
                Stage::Ran { safe_to_repeat },
            )),
        }
    }
}

#[inline]
pub(super) fn refuse_if_cancelled(
    tool: &RegisteredTool,
    options: &CallOptions,
) -> Result<(), ToolError> {
    if options.is_cancelled() {
        let message = format!("{} was cancelled before it ran.", tool.declaration.name());
        return Err(ToolError::new(ErrorKind::Cancelled, message).at(Stage::NotRun));
    }
    Ok(())
}

/// What the function can know of its call. The clock starts here.
#[inline]
fn info(tool: &RegisteredTool, options: &CallOptions) -> CallInfo {
    let deadline = tool
        .timeout
        .and_then(|timeout| Instant::now().checked_add(timeout));
    CallInfo::new(options.clone(), deadline)
}

/// A function that has been started. It is written out, since an `async fn` would be several times
/// the size, and every call moves it.
enum Run<'a> {
    Ended(Option<Answer>),
    Going(CatchUnwind<'a, Answer>, CancelOnDrop<'a>),
}

fn start<'a>(
    tool: &'a RegisteredTool,
    handlers: &'a dyn DynHandlers,
    arguments: &'a Json<'a>,
    call: &'a CallInfo,
) -> Run<'a> {
    let input = Input {
        arguments,
        bindings: &tool.signature.bindings,
        call,
    };
    let work = match catch_panic(|| handlers.start(tool.index, input)) {
        Ok(Started::Running(work)) => CatchUnwind::of(work),
        Ok(Started::Ready(job)) => CatchUnwind::of(Box::pin(on_thread(tool, job, input))),
        Ok(Started::Ended(answer)) => return Run::Ended(Some(answer)),
        Err(panic) => return Run::Ended(Some(Err(panic))),
    };
    let work = if call.deadline().is_none() && call.options.cancel.is_none() {
        work
    } else {
        CatchUnwind::of(Box::pin(interruptible(tool, call, work)))
    };
    Run::Going(work, CancelOnDrop(Some(call)))
}

impl Future for Run<'_> {
    type Output = Answer;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Answer> {
        match self.get_mut() {
            Self::Ended(answer) => answer.take().map_or(Poll::Pending, Poll::Ready),
            Self::Going(work, on_drop) => {
                let answer = ready!(Pin::new(work).poll(context))?;
                on_drop.0 = None;
                Poll::Ready(answer)
            }
        }
    }
}

/// On drop, marks the call cancelled, so that a blocking tool can stop.
struct CancelOnDrop<'a>(Option<&'a CallInfo>);

impl Drop for CancelOnDrop<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(call) = self.0 {
            call.abandon();
        }
    }
}

async fn interruptible(
    tool: &RegisteredTool,
    call: &CallInfo,
    work: CatchUnwind<'_, Answer>,
) -> Answer {
    race(work, async { Err(interruption(tool, call).await) })
        .await
        .inspect_err(|_| call.abandon())?
}

/// Waits for the host's cancel or the deadline.
async fn interruption(tool: &RegisteredTool, call: &CallInfo) -> ToolError {
    let name = || tool.declaration.name();
    let cancelled = async {
        wait_cancelled(call.options.cancel.as_ref()).await;
        ToolError::new(
            ErrorKind::Cancelled,
            format!("{} was cancelled while it ran.", name()),
        )
    };
    let timed_out = async {
        let (Some(deadline), Some(timeout)) = (call.deadline(), tool.timeout) else {
            return std::future::pending().await;
        };
        Delay::new(deadline.saturating_duration_since(Instant::now())).await;
        ToolError::timeout(format!(
            "{} gave no answer within {}.",
            name(),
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
