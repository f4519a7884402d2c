//! Runs the function, and has an answer whatever it does: return, panic, hang or get cancelled.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::interrupt::{cancelled, interruption};
use super::invocation::Invocation;
use crate::call::{CallInfo, Cancel};
use crate::catalog::RegisteredTool;
use crate::error::{Stage, ToolError};
use crate::future::{CatchUnwind, catch_panic, race};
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
    async fn enter(&self, role: Role, stage: Stage) -> Result<Body, ToolError> {
        self.refuse_if_cancelled()?;
        let deadline = self
            .timeout(role)
            .and_then(|timeout| Instant::now().checked_add(timeout));
        let call = CallInfo::new(self.options.clone(), deadline);
        match self.start(role, &call).await {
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

    async fn start(&self, role: Role, call: &CallInfo) -> Answer {
        let tool = self.tool;
        let input = Input {
            arguments: self.arguments,
            bindings: &tool.signature.bindings,
            call,
        };
        let work = match catch_panic(|| self.handlers.start(tool.index, role, input))? {
            Started::Running(work) => work,
            Started::Ready(job) => Box::pin(on_thread(tool, job, input)),
            Started::Ended(answer) => return answer,
        };
        let (work, mut on_drop) = (CatchUnwind(Some(work)), CancelOnDrop(Some(call)));
        let answer = if call.deadline().is_none() && call.options.cancel.is_none() {
            work.await?
        } else {
            // The timer is boxed, so that a call without one has a small future.
            Box::pin(race(work, self.interrupted(role, call))).await?
        };
        on_drop.0 = None;
        answer
    }

    async fn interrupted<T>(&self, role: Role, call: &CallInfo) -> Result<T, ToolError> {
        let why = interruption(self.options, self.timeout(role).zip(call.deadline())).await;
        Err(match role {
            Role::Tool => why.while_running(&self.tool.name),
            Role::Prompt => why.before_running(&self.tool.name, "the question to ask the user"),
        })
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
