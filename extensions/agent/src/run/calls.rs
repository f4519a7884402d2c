//! Takes a turn's calls in order: asks for their approvals, runs them, and adds the results to the history.

use std::ops::Range;
use std::pin::pin;

use futures_channel::{mpsc, oneshot};
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use tool_conversation::Stop;
use tool_runtime::{Call, Decision, ErrorKind, Outcome, Progress, ToolError, escape_hidden};

use super::runner::Runner;
use crate::error::AgentError;
use crate::event::Event;
use crate::step::{Limit, Step};
use crate::turn::{Approval, OpenCall};

/// What a call in the registry has to tell the run.
enum Signal {
    /// Its function is about to start, if the run answers.
    Starting(oneshot::Sender<()>),
    Progress(Progress),
}

impl<C: Sync + 'static> Runner<'_, C> {
    /// Opens the claims, and answers each write that started in a run which did not record its end.
    pub(super) async fn recover_writes(&mut self) -> Result<(), AgentError> {
        let started = match &mut self.claims {
            Some(claims) => claims.open(self.state).await?,
            None => Vec::new(),
        };
        for (position, open) in self.calls().iter_mut().enumerate() {
            open.started |= started.contains(&position);
        }
        for position in 0..self.calls().len() {
            let open = &mut self.calls()[position];
            if open.started && open.outcome.is_none() {
                let message = format!("{} was started, but how it ended is not known.", open.tool);
                let error =
                    ToolError::new(ErrorKind::Unknown, message).with_code("outcome_unknown");
                let mut outcome = Outcome::refused(&open.call(), error.clone());
                // A refusal would not warn that the write may have taken effect.
                outcome.set_error(error);
                open.approval = Approval::NotAsked;
                self.settle(position, outcome, true);
                self.state.step = None;
            }
        }
        Ok(())
    }

    /// Deals with the first call that has no outcome, or closes the turn if there is none.
    pub(super) async fn advance_calls(&mut self) -> Result<(), AgentError> {
        let Some(first) = self.calls().iter().position(|open| open.outcome.is_none()) else {
            return self.close_turn();
        };
        if let Some(why) = self.why_skipped(first) {
            let call = self.calls()[first].call();
            let message = format!("{} was not run, because {why}.", call.tool());
            let error = ToolError::new(ErrorKind::Cancelled, message)
                .with_hint("Call it again only if it is still needed.");
            self.settle(first, Outcome::refused(&call, error), false);
            return Ok(());
        }
        if self.calls()[first].approval != Approval::NotAsked && !self.pending().is_empty() {
            for later in first + 1..self.calls().len() {
                self.preflight(later).await;
            }
            // A cancel cuts the hooks short, and so would leave calls out of the list.
            if !self.host.cancel.is_cancelled() {
                self.state.step = Some(Step::Approval(self.pending()));
            }
            return Ok(());
        }
        // Neighbouring reads run together, but none may overtake one that is held.
        let mut end = first + 1;
        while self.is_free_read(end - 1) && self.is_free_read(end) {
            if self.preflight(end - 1).await {
                return self.execute(first..end - 1).await;
            }
            end += 1;
        }
        self.execute(first..end).await
    }

    fn calls(&mut self) -> &mut [OpenCall] {
        self.state
            .turn
            .as_mut()
            .map_or(&mut [], |turn| &mut turn.calls)
    }

    fn pending(&self) -> Vec<tool_runtime::Pending> {
        self.state
            .turn
            .iter()
            .flat_map(|turn| turn.pending())
            .collect()
    }

    fn writes(&self, tool: &str) -> bool {
        (self.registry.declaration(tool)).is_some_and(|tool| !tool.is_read_only())
    }

    fn is_free_read(&self, position: usize) -> bool {
        let open = self
            .state
            .turn
            .as_ref()
            .and_then(|turn| turn.calls.get(position));
        open.is_some_and(|open| {
            open.outcome.is_none()
                && open.approval == Approval::NotAsked
                && !self.writes(&open.tool)
        })
    }

    fn why_skipped(&self, position: usize) -> Option<String> {
        let calls = &self.state.turn.as_ref()?.calls;
        match calls[position].approval {
            Approval::Superseded => return Some("the user sent a new message first".to_owned()),
            Approval::NotAsked if self.writes(&calls[position].tool) => {}
            _ => return None,
        }
        calls[..position].iter().find_map(|earlier| {
            let error = earlier.outcome.as_ref()?.error()?;
            let why = match error.kind() {
                _ if earlier.denial().is_some() => "was not approved",
                _ if !self.writes(&earlier.tool) => return None,
                ErrorKind::InProgress => "is still running",
                _ if error.may_have_taken_effect() => "may or may not have taken effect",
                _ => return None,
            };
            Some(format!("the earlier call to {} {why}", earlier.tool))
        })
    }

    /// Asks for the call's approval if it needs one and nobody has been asked. Says whether it did.
    async fn preflight(&mut self, position: usize) -> bool {
        let open = &self.calls()[position];
        if open.outcome.is_some() || open.approval != Approval::NotAsked {
            return false;
        }
        let call = open.call().with_cancel(self.host.cancel.clone());
        let Some(pending) = self.registry.preflight(self.context, call).await else {
            return false;
        };
        self.calls()[position].approval = Approval::Asked(pending.clone());
        self.emit(Event::Approval(pending));
        true
    }

    /// Runs one call, or several reads.
    async fn execute(&mut self, positions: Range<usize>) -> Result<(), AgentError> {
        let (sender, mut signals) = mpsc::unbounded();
        let calls: Vec<_> = (positions.clone())
            .map(|position| self.prepare(position, &sender))
            .collect();
        let (registry, mut ran) = (self.registry, Vec::new());
        let mut work = pin!(registry.call_all(self.context, calls));
        let mut failure = None;
        let outcomes = loop {
            match select(signals.next(), work.as_mut()).await {
                Either::Left((Some((position, Signal::Starting(answer))), _)) => {
                    match self.claim(position).await {
                        Ok(()) => ran.extend(answer.send(()).ok().map(|()| position)),
                        Err(error) => failure = Some(error),
                    }
                }
                Either::Left((Some((position, Signal::Progress(progress))), _)) => {
                    self.report(position, progress);
                }
                Either::Left((None, work)) => break work.await,
                Either::Right((outcomes, _)) => break outcomes,
            }
        };
        signals.close();
        while let Some((position, Signal::Progress(progress))) = signals.next().await {
            self.report(position, progress);
        }
        if let Some(error) = failure {
            return Err(error);
        }
        for (position, outcome) in positions.clone().zip(outcomes) {
            self.accept(position, outcome, ran.contains(&position))
                .await;
        }
        if self.calls()[positions].iter().any(|open| open.started) {
            self.save().await?;
        }
        Ok(())
    }

    fn prepare(
        &mut self,
        position: usize,
        sender: &mpsc::UnboundedSender<(usize, Signal)>,
    ) -> Call {
        let open = &self.calls()[position];
        let call = match open.approval.clone() {
            Approval::Decided(pending, decision) => {
                open.call().with_decision(pending.token(), decision)
            }
            _ => open.call(),
        };
        let (starts, reports) = (sender.clone(), sender.clone());
        call.with_cancel(self.host.cancel.clone())
            .with_progress(move |progress| {
                let _ = reports.unbounded_send((position, Signal::Progress(progress)));
            })
            .with_gate(move || {
                let (answer, answered) = oneshot::channel();
                let _ = starts.unbounded_send((position, Signal::Starting(answer)));
                let refusal = |_| ToolError::unavailable("The call was not run: the chat stopped.");
                async move { answered.await.map_err(refusal) }
            })
    }

    fn report(&mut self, position: usize, progress: Progress) {
        let call = self.calls()[position].call();
        self.emit(Event::Progress { call, progress });
    }

    /// It comes after every guard, so that a crash in those leaves the write free to run later.
    async fn claim(&mut self, position: usize) -> Result<(), AgentError> {
        let tool = self.calls()[position].tool.clone();
        if self.writes(&tool) {
            if let Some(claims) = &mut self.claims {
                claims
                    .start_write(self.state.usage.turns(), position)
                    .await?;
            }
            self.calls()[position].started = true;
        }
        Ok(())
    }

    /// Keeps what the registry gave, unless the call must be asked about or tried again.
    async fn accept(&mut self, position: usize, mut outcome: Outcome, ran: bool) {
        let cancelled = self.host.cancel.is_cancelled();
        let open = &mut self.calls()[position];
        if let Some(pending) = outcome.pending() {
            open.approval = Approval::Asked(pending.clone());
            return self.emit(Event::Approval(pending.clone()));
        }
        let (kind, code) = outcome
            .error()
            .map(|error| (error.kind(), error.code()))
            .unzip();
        if cancelled && kind == Some(ErrorKind::Cancelled) && !open.started {
            return;
        }
        let decided = matches!(open.approval, Approval::Decided(..));
        if decided && !ran && code == Some("confirmation_expired") {
            let Some(denial) = open.denial() else {
                return self.ask_again(position).await;
            };
            outcome = Outcome::refused(&open.call(), late_denial(&open.tool, denial));
        }
        self.settle(position, outcome, ran);
    }

    /// The later approvals were asked for with this one, so they are renewed with it.
    async fn ask_again(&mut self, from: usize) {
        for position in from..self.calls().len() {
            let open = &mut self.calls()[position];
            if matches!(open.approval, Approval::Decided(..)) && open.denial().is_none() {
                open.approval = Approval::NotAsked;
                self.preflight(position).await;
            }
        }
    }

    fn settle(&mut self, position: usize, mut outcome: Outcome, ran: bool) {
        let open = &mut self.calls()[position];
        if let Some(edit) = &open.edit {
            outcome.mark_edited(edit);
        }
        open.outcome = Some(outcome.clone());
        let call = open.call();
        self.emit(Event::Result { call, outcome, ran });
    }

    fn close_turn(&mut self) -> Result<(), AgentError> {
        let turn = self.state.turn.clone().unwrap_or_default();
        let mut outcomes = Vec::new();
        for open in turn.calls {
            let call = open.call();
            outcomes.extend(open.outcome.map(|mut outcome| {
                self.conversation.record(&call, &mut outcome);
                outcome
            }));
        }
        let wire = self.wire()?;
        let unread = wire.unread_call(&turn.response)?;
        self.state
            .messages
            .extend(wire.reply(&turn.response, &outcomes)?);
        self.state.conversation = self.conversation.state().clone();
        self.state.turn = None;
        if let Some(sentence) = unread {
            self.push_user(&wire, &sentence);
        }
        // The model gets one more turn after it has first been told of a limit.
        let mut errors = outcomes.iter().filter_map(Outcome::error);
        if let Some(stop) = self.conversation.stopped()
            && errors.any(|error| error.kind() == ErrorKind::LimitReached)
            && std::mem::replace(&mut self.state.counts.warned, true)
            && self.state.said.is_empty()
        {
            self.state.step = Some(Step::Stopped(match stop {
                Stop::RepeatedFailure => Limit::RepeatedFailure,
                _ => Limit::Calls,
            }));
        }
        Ok(())
    }
}

/// A denial stands although its token has expired.
fn late_denial(tool: &str, denial: &Decision) -> ToolError {
    let mut message = format!("The user declined {tool}, so it was not run.");
    if let Decision::Deny(reason) = denial
        && !reason.trim().is_empty()
    {
        let reason = format!("{:.1000}", reason.trim());
        message += &format!(" Their reason: {}", escape_hidden(&reason));
    }
    ToolError::forbidden(message).with_code("declined")
}
