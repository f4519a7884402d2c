//! Runs the function, and has an answer whatever it does: return, panic, hang or get cancelled.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::interrupt::{cancelled, interruption, unless};
use super::invocation::Invocation;
use crate::call::{CallInfo, Cancel};
use crate::catalog::{Permit, RegisteredTool};
use crate::error::{Stage, ToolError};
use crate::future::{CatchUnwind, catch_panic, race};
use crate::platform::{IS_WEB, Instant};
use crate::result::Body;
use crate::tool::{Answer, Input, Job, Returned, Role, Started};

impl Invocation<'_> {
    pub(super) fn run(
        &self,
        safe_to_repeat: bool,
    ) -> impl Future<Output = Result<Body, ToolError>> {
        self.enter(Role::Tool, Stage::Ran { safe_to_repeat })
    }

    /// What the function in `confirm = path` has to tell the person, if there is one.
    pub(super) async fn prompt(&self) -> Result<String, ToolError> {
        match self.enter(Role::Prompt, Stage::NotRun).await? {
            Body::Text(text) => Ok(text),
            _ => Ok(String::new()),
        }
    }

    /// The handler deserializes each parameter just before it enters the function.
    async fn enter(&self, role: Role, mut stage: Stage) -> Result<Body, ToolError> {
        self.refuse_if_cancelled()?;
        let deadline = self
            .timeout(role)
            .and_then(|timeout| Instant::now().checked_add(timeout));
        let call = CallInfo::new(self.options.clone(), deadline);
        match self.start(role, &call, &mut stage).await {
            Ok(Returned(Some(body))) => Ok(body),
            Ok(Returned(None)) => {
                let report = self.tool.signature.refusal(self.arguments);
                Err(ToolError::from_report(&self.tool.name, report))
            }
            Err(error) => Err(self.map_error(error, stage)),
        }
    }

    fn timeout(&self, role: Role) -> Option<Duration> {
        match role {
            Role::Tool => self.tool.timeout,
            // A plain sync tool has no timeout, but its prompt may be async.
            Role::Prompt => self.tool.timeout.or(self.view.catalog.config.timeout),
        }
    }

    pub(super) fn refuse_if_cancelled(&self) -> Result<(), ToolError> {
        if self.options.is_cancelled() {
            return Err(cancelled(&self.tool.name));
        }
        Ok(())
    }

    async fn start(&self, role: Role, call: &CallInfo, stage: &mut Stage) -> Answer {
        let (tool, options) = (self.tool, self.options);
        let input = Input {
            arguments: self.arguments,
            signature: &tool.signature,
            call,
        };
        let interrupted = || interruption(options, None, self.timeout(role).zip(call.deadline()));
        let work = match catch_panic(|| self.handlers.start(tool.index, role, input))? {
            Started::Running(work) => work,
            // There is no other thread to give it.
            Started::Ready(job) if IS_WEB => return catch_panic(|| job(input))?,
            Started::Ready(job) => {
                let config = &self.view.catalog.config;
                let permit = config.blocking_threads.acquire(config.max_blocking_threads);
                // A thread that comes free too late must not start a call that nobody awaits.
                let late = async { Err(interrupted().await) };
                let permit = Box::pin(race(late, async { Ok(permit.await) })).await;
                let permit = permit.map_err(|why| {
                    *stage = Stage::NotRun;
                    why.before_running(&tool.name, "a free thread")
                })?;
                Box::pin(on_thread(tool, job, input, permit))
            }
            Started::Ended(answer) => return answer,
        };
        let (work, mut on_drop) = (CatchUnwind(Some(work)), CancelOnDrop(Some(call)));
        let answer = if call.deadline().is_none() && options.cancel.is_none() {
            work.await?
        } else {
            // The timer is boxed, so that a call without one has a small future.
            let ended = Box::pin(unless(interrupted(), work)).await;
            ended.map_err(|why| match role {
                Role::Tool => why.while_running(&tool.name),
                Role::Prompt => why.before_running(&tool.name, "the question to ask the user"),
            })??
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

/// The thread holds the permit, since it may outlive a call that timed out.
async fn on_thread(tool: &RegisteredTool, job: Job, input: Input<'_>, permit: Permit) -> Answer {
    let (arguments, signature, call) = (
        input.arguments.clone().into_owned(),
        Arc::clone(&tool.signature),
        input.call.clone(),
    );
    let (span, subscriber) = (
        tracing::Span::current(),
        tracing::dispatcher::get_default(Clone::clone),
    );
    #[cfg(feature = "tokio")]
    let runtime = tokio::runtime::Handle::try_current().ok();
    let (send, receive) = mpsc::channel();
    let done = Cancel::new();
    let signal = done.clone();
    let spawned = std::thread::Builder::new()
        .name(tool.declaration.name().to_owned())
        .spawn(move || {
            let _permit = permit;
            let work = || {
                #[cfg(feature = "tokio")]
                let _entered = runtime.as_ref().map(tokio::runtime::Handle::enter);
                span.in_scope(|| {
                    job(Input {
                        arguments: &arguments,
                        signature: &signature,
                        call: &call,
                    })
                })
            };
            let answer = catch_panic(|| tracing::dispatcher::with_default(&subscriber, work));
            // The receiver is gone after a timeout.
            let _ = send.send(answer.unwrap_or_else(Err));
            signal.cancel();
        });
    spawned.map_err(|error| {
        ToolError::unavailable("The server is too busy to run this now.").with_source(error)
    })?;
    done.cancelled().await;
    receive.try_recv().map_err(ToolError::unknown)?
}
