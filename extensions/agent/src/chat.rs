//! One conversation, as its host sees it.

use std::fmt;

use serde_json::Value;
use tool_runtime::{Decision, Pending};

use crate::agent::Agent;
use crate::error::AgentError;
use crate::model::Model;
use crate::run::Run;
use crate::state::{State, random_id};
use crate::step::Step;
use crate::turn::{Approval, Turn};
use crate::usage::Usage;

/// One conversation with a model. [`Agent::chat`] starts one, and [`Agent::restore`] goes on with one.
pub struct Chat<C = ()> {
    agent: Agent<C>,
    state: State,
    /// Who has the lease. It outlives a run, so that the chat can go on at once after a dropped one.
    holder: String,
}

impl<C> Agent<C> {
    /// Starts a chat.
    ///
    /// # Panics
    /// If the system has no source of randomness.
    pub fn chat(&self) -> Chat<C> {
        self.chat_from(Vec::new())
    }

    /// Starts a new chat that has these messages, in the agent's format, as its history.
    pub fn chat_from(&self, messages: Vec<Value>) -> Chat<C> {
        self.open(State::new(self.settings.format, messages))
    }

    /// Goes on from a saved state, in any process whose registry has the same store.
    ///
    /// # Errors
    /// If the registry has no scope, or the state is in another format.
    pub fn restore(&self, state: State) -> Result<Chat<C>, AgentError> {
        let agent = self.settings.format;
        if state.format != agent.to_string() {
            let saved = state.format;
            return Err(AgentError::OtherFormat { saved, agent });
        }
        self.registry.store().ok_or(AgentError::NoScope)?;
        Ok(self.open(state))
    }

    fn open(&self, state: State) -> Chat<C> {
        Chat {
            agent: self.clone(),
            state,
            holder: random_id(),
        }
    }
}

impl<C> Chat<C> {
    /// Gives the next run a message of the user. Blank text is ignored.
    ///
    /// If the model's last calls are unfinished, those that a person has not decided will not run.
    pub fn say(&mut self, text: impl Into<String>) {
        let text = text.into();
        if text.trim().is_empty() {
            return;
        }
        for open in self.state.turn.iter_mut().flat_map(|turn| &mut turn.calls) {
            if !matches!(open.approval, Approval::Decided(..)) {
                open.approval = Approval::Superseded;
            }
        }
        self.state.said.push(text);
        self.state.step = None;
    }

    /// Records a person's decision. The run after the last one carries them out.
    ///
    /// # Errors
    /// If no call waits with this token, or an edit does not fit the tool. Nothing has changed then.
    pub fn decide(&mut self, token: &str, decision: Decision) -> Result<(), AgentError> {
        let mut calls = self.state.turn.iter_mut().flat_map(|turn| &mut turn.calls);
        let found = calls.find_map(|open| match open.approval.clone() {
            Approval::Asked(pending) if pending.token() == token => Some((open, pending)),
            _ => None,
        });
        let (open, pending) = found.ok_or(AgentError::UnknownToken)?;
        if let Decision::Edit(arguments) = &decision {
            let checked = self.agent.registry.check(&open.tool, arguments);
            checked.map_err(AgentError::InvalidEdit)?;
            open.edit = Some(arguments.clone());
        }
        open.approval = Approval::Decided(pending, decision);
        let undecided = self.pending();
        self.state.step = (!undecided.is_empty()).then_some(Step::Approval(undecided));
        Ok(())
    }

    /// Asks the model and runs its calls until the next [`Step`]. Await the result, after any options.
    ///
    /// With nothing new to do, it gives the last step again.
    pub fn run<'a, M: Model>(&'a mut self, model: &'a M, context: &'a C) -> Run<'a, M, C> {
        Run::new(&self.agent, &mut self.state, &self.holder, model, context)
    }

    /// The calls that wait for a decision, in order.
    pub fn pending(&self) -> Vec<Pending> {
        self.state.turn.iter().flat_map(Turn::pending).collect()
    }

    /// What to save, so that the chat can be restored.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The history, in the agent's format. A message of the user joins it in the next run, and a reply
    /// of the model once each of its calls has a result.
    pub fn messages(&self) -> &[Value] {
        &self.state.messages
    }

    /// The turns and tokens of the whole chat.
    pub fn usage(&self) -> Usage {
        self.state.usage
    }
}

impl<C> fmt::Debug for Chat<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chat")
            .field("id", &self.state.id)
            .finish_non_exhaustive()
    }
}
