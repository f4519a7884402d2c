//! Asks the model, and acts on why it stopped.

use std::pin::pin;

use futures_util::StreamExt;
use futures_util::future::{Either, select};
use serde_json::Value;
use tool_providers::{StopReason, StreamEvent, ToolChoice, Wire};
use tool_runtime::{Call, ErrorKind, Outcome, ToolError};

use super::runner::Runner;
use crate::error::AgentError;
use crate::event::Event;
use crate::model::{Body, Model};
use crate::state::Counts;
use crate::step::{Limit, Step};
use crate::turn::{OpenCall, Turn};
use crate::usage::Usage;

const MAX_UNUSABLE_IN_A_ROW: u32 = 3;
const AFTER_EMPTY_REPLY: &str = "Your reply was empty. Answer the user, or call one of your tools.";

impl<C: Sync + 'static> Runner<'_, C> {
    /// Gets one reply, unless the run is cancelled or out of turns.
    pub(super) async fn ask_model(&mut self, model: &impl Model) -> Result<(), AgentError> {
        let wire = self.wire()?;
        for text in std::mem::take(&mut self.state.said) {
            self.push_user(&wire, &text);
            self.conversation.reset_limits();
            self.state.conversation = self.conversation.state().clone();
            self.state.counts = Counts::default();
        }
        if self.state.messages.is_empty() {
            return Err(AgentError::NoMessage);
        }
        if self.state.counts.turns >= self.settings.max_turns {
            self.state.step = Some(Step::Stopped(Limit::Turns));
            return Ok(());
        }
        let cancel = self.host.cancel.clone();
        let response =
            match select(pin!(cancel.cancelled()), pin!(self.receive(model, &wire))).await {
                Either::Left(_) => return Ok(()),
                Either::Right((response, _)) => response?,
            };
        let usage = Usage::read(self.settings.format, &response);
        self.state.usage.add(usage);
        self.emit(Event::Usage(usage));
        self.read_reply(&wire, response).await?;
        match self.state.step {
            // The end of the run saves it.
            Some(_) => Ok(()),
            None => self.save().await,
        }
    }

    async fn receive(&mut self, model: &impl Model, wire: &Wire) -> Result<Value, AgentError> {
        // Even at a limit the choice is left open, since some APIs refuse or ignore `None`.
        let system = self.settings.system.as_deref();
        let request = wire.request(system, &self.state.messages, ToolChoice::Auto)?;
        let mut chunks = match model.send(request).await?.0 {
            Body::Chunks(chunks) => chunks,
            Body::Whole(response) => {
                let text = wire.text(&response)?;
                if !text.is_empty() {
                    self.emit(Event::Text(text));
                }
                for call in wire.calls(&response).unwrap_or_default() {
                    let (tool, id) = (call.tool().to_owned(), call.id().map(str::to_owned));
                    self.emit(Event::CallBegun { tool, id });
                }
                return Ok(response);
            }
        };
        let mut stream = wire.stream();
        while let Some(chunk) = chunks.next().await {
            for event in stream.push_events(&chunk?)? {
                self.emit(match event {
                    StreamEvent::Text(text) => Event::Text(text),
                    StreamEvent::Reasoning(text) => Event::Reasoning(text),
                    StreamEvent::CallBegun { tool, id, .. } => Event::CallBegun { tool, id },
                    _ => continue,
                });
            }
        }
        Ok(stream.finish()?)
    }

    async fn read_reply(&mut self, wire: &Wire, response: Value) -> Result<(), AgentError> {
        let (reason, text) = (wire.stop_reason(&response)?, wire.text(&response)?);
        self.state.counts.turns += 1;
        let unusable = std::mem::take(&mut self.state.counts.unusable_in_a_row) + 1;
        let (step, correction) = match reason {
            StopReason::Refused => {
                // A refusal that holds calls has no acceptable form, and stays out of the history.
                let messages = wire.reply(&response, &[]).unwrap_or_default();
                self.state.messages.extend(messages);
                self.state.step = Some(Step::Refused(text));
                return Ok(());
            }
            StopReason::Calls => match wire.calls(&response)? {
                calls if calls.is_empty() => (None, Some(AFTER_EMPTY_REPLY.to_owned())),
                calls => {
                    self.open_turn(response, &calls).await;
                    return Ok(());
                }
            },
            StopReason::UnreadCall => (None, wire.unread_call(&response)?),
            StopReason::Paused => (None, None),
            StopReason::CutOff => (Some(Step::Stopped(Limit::OutputTokens)), None),
            _ if text.trim().is_empty() => (None, Some(AFTER_EMPTY_REPLY.to_owned())),
            _ => (Some(Step::Answer(text)), None),
        };
        // Calls to tools that are not ours would stay unanswered, which no API accepts.
        if reason != StopReason::Calls {
            self.state.messages.extend(wire.reply(&response, &[])?);
        }
        self.state.step = step;
        match correction {
            Some(_) if unusable >= MAX_UNUSABLE_IN_A_ROW => {
                self.state.step = Some(Step::Stopped(Limit::UnusableReplies));
            }
            Some(correction) => {
                self.state.counts.unusable_in_a_row = unusable;
                self.push_user(wire, &correction);
            }
            None => {}
        }
        Ok(())
    }

    async fn open_turn(&mut self, response: Value, calls: &[Call]) {
        let mut open = Vec::new();
        for call in calls {
            let outcome = if self.state.counts.turns >= self.settings.max_turns {
                let message = "The call was not run: all the turns allowed here have been taken.";
                let error = ToolError::new(ErrorKind::LimitReached, message);
                Some(Outcome::refused(call, error))
            } else {
                self.conversation.admit(call).await
            };
            if let Some(outcome) = outcome.clone() {
                let (call, ran) = (call.clone(), !outcome.is_error());
                self.emit(Event::Result { call, outcome, ran });
            }
            open.push(OpenCall::new(call, outcome));
        }
        self.state.conversation = self.conversation.state().clone();
        self.state.turn = Some(Turn {
            response,
            calls: open,
        });
    }
}
