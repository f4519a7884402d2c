//! Runs the function, and has an answer whatever it does: return, panic, hang or get cancelled.

use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures_timer::Delay;

use super::{Journey, deserialize, map_error};
use crate::application::Application;
use crate::call::{Body, Host, thrown};
use crate::error::Stage;
use crate::future::{Caught, caught, race};
use crate::json::Json;
use crate::registry::Entry;
use crate::tool::handler::{Answer, Input, Job, Started};
use crate::{CallInfo, Cancel, ErrorKind, ToolError};

impl Journey<'_> {
    /// The handler deserializes each parameter just before it enters the function.
    pub(super) async fn run(&self, safe_to_repeat: bool) -> Result<Body, ToolError> {
        unless_cancelled(self.entry, self.host)?;
        let call = info(self.entry, self.host);
        match start(self.entry, self.application, self.arguments, &call).await {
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

#[inline]
pub(super) fn unless_cancelled(entry: &Entry, host: &Host) -> Result<(), ToolError> {
    if host.is_cancelled() {
        let message = format!("{} was cancelled before it ran.", entry.declaration.name());
        return Err(ToolError::new(ErrorKind::Cancelled, message).at(Stage::NotRun));
    }
    Ok(())
}

/// What the function can know of its call. The clock starts here.
#[inline]
fn info(entry: &Entry, host: &Host) -> CallInfo {
    let deadline = entry
        .timeout
        .and_then(|timeout| Instant::now().checked_add(timeout));
    CallInfo::new(host.clone(), deadline)
}

/// A function that has been started. It is written out, since an `async fn` would be several times
/// the size, and every call moves it.
enum Run<'a> {
    Ended(Option<Answer>),
    Going(Caught<'a, Answer>, Unfinished<'a>),
}

fn start<'a>(
    entry: &'a Entry,
    application: &'a dyn Application,
    arguments: &'a Json<'a>,
    call: &'a CallInfo,
) -> Run<'a> {
    let input = Input {
        arguments,
        slots: &entry.slots,
        call,
    };
    let work = match caught(|| application.start(entry.index, input)) {
        Ok(Started::Running(work)) => Caught::of(work),
        Ok(Started::Ready(job)) => Caught::of(Box::pin(on_thread(entry, job, input))),
        Ok(Started::Ended(answer)) => return Run::Ended(Some(answer)),
        Err(panic) => return Run::Ended(Some(Err(panic))),
    };
    let work = if call.deadline().is_none() && call.host.cancel.is_none() {
        work
    } else {
        Caught::of(Box::pin(interruptible(entry, call, work)))
    };
    Run::Going(work, Unfinished(Some(call)))
}

impl Future for Run<'_> {
    type Output = Answer;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Answer> {
        match self.get_mut() {
            Self::Ended(answer) => answer.take().map_or(Poll::Pending, Poll::Ready),
            Self::Going(work, unfinished) => {
                let answer = ready!(Pin::new(work).poll(context))?;
                unfinished.0 = None;
                Poll::Ready(answer)
            }
        }
    }
}

/// Tells work that outlives the wait, even when the host drops the whole call.
struct Unfinished<'a>(Option<&'a CallInfo>);

impl Drop for Unfinished<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(call) = self.0 {
            call.abandon();
        }
    }
}

async fn interruptible(entry: &Entry, call: &CallInfo, work: Caught<'_, Answer>) -> Answer {
    race(work, async { Err(interruption(entry, call).await) })
        .await
        .inspect_err(|_| call.abandon())?
}

/// Waits for the host's cancel or the deadline.
async fn interruption(entry: &Entry, call: &CallInfo) -> ToolError {
    let name = || entry.declaration.name();
    let cancelled = async {
        thrown(call.host.cancel.as_ref()).await;
        ToolError::new(
            ErrorKind::Cancelled,
            format!("{} was cancelled while it ran.", name()),
        )
    };
    let timed_out = async {
        let (Some(deadline), Some(timeout)) = (call.deadline(), entry.timeout) else {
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
async fn on_thread(entry: &Entry, job: Job, input: Input<'_>) -> Answer {
    let (arguments, slots, call) = (
        input.arguments.clone().into_owned(),
        Arc::clone(&entry.slots),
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
        .name(entry.declaration.name().to_owned())
        .spawn(move || {
            let work = || {
                span.in_scope(|| {
                    job(Input {
                        arguments: &arguments,
                        slots: &slots,
                        call: &call,
                    })
                })
            };
            // Nobody listens after a timeout.
            let _ = send
                .send(caught(|| tracing::dispatcher::with_default(&subscriber, work)).flatten());
            signal.cancel();
        });
    spawned.map_err(|error| {
        ToolError::unavailable("The server is too busy to run this now.").with_source(error)
    })?;
    done.cancelled().await;
    receive.try_recv().map_err(ToolError::unknown)?
}
