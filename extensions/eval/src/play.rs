//! Has the agent play one task, and notes what happened.

use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use tool_agent::{Agent, AgentError, Event, Model, ModelError, Response, Step, Usage};
use tool_providers::{Calling, Format, WireError};
use tool_runtime::{Call, Decision, Declaration, Outcome, Registry};

use crate::error::Error;
use crate::task::Task;

/// Approvals that expire at once would be asked for without end.
const MAX_APPROVAL_ROUNDS: usize = 1000;

pub(crate) struct Player<'a> {
    pub(crate) task: &'a Task,
    pub(crate) set: &'a str,
    pub(crate) writes: bool,
    pub(crate) system: Option<&'a str>,
    pub(crate) format: Format,
    pub(crate) calling: Calling,
    pub(crate) send: &'a (dyn Fn(&Value) -> Result<Value, Error> + Sync),
}

pub(crate) struct Played {
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) responses: Vec<Value>,
    pub(crate) calls: Vec<Settled>,
    /// Where the chat ended, or why its last response could not be read.
    pub(crate) end: Result<Step, WireError>,
    pub(crate) usage: Usage,
    /// What the check of the final state said, if there is one.
    pub(crate) state: Option<Result<(), String>>,
}

/// A call that has its answer.
pub(crate) struct Settled {
    /// The position of its response.
    pub(crate) turn: usize,
    pub(crate) call: Call,
    /// The arguments once repaired, if they are valid.
    pub(crate) checked: Option<Value>,
    pub(crate) outcome: Outcome,
    pub(crate) ran: bool,
}

/// The endpoint as the agent's model. It keeps the responses, and the error that ended them.
struct Recorder<'a> {
    player: &'a Player<'a>,
    log: Mutex<Vec<Result<Value, Error>>>,
}

impl Model for Recorder<'_> {
    // It may block, since the task has its thread to itself.
    async fn send(&self, request: Value) -> Result<Response, ModelError> {
        let sent = (self.player.send)(&request);
        let response = sent.as_ref().ok().cloned().map(Response::whole);
        (self.log.lock().unwrap_or_else(PoisonError::into_inner)).push(sent);
        response.ok_or_else(|| ModelError::new("the endpoint failed"))
    }
}

impl Player<'_> {
    pub(crate) fn play<C: Sync + 'static>(
        &self,
        registry: &Registry<C>,
        context: &C,
    ) -> Result<Played, Error> {
        // A fixture's registry may have other tools than the set that was checked.
        (self.task).check(self.set, registry.declarations(), self.writes)?;
        let agent = Agent::new(registry.clone(), self.format)
            .calling(self.calling)
            .max_turns(self.task.max_turns());
        let mut chat = self.system.into_iter().fold(agent, Agent::system).chat();
        chat.say(&self.task.request);

        let model = Recorder {
            player: self,
            log: Mutex::default(),
        };
        let (mut calls, mut turns, mut rounds) = (Vec::new(), 0_usize, 0);
        let mut note = |event| match event {
            Event::Usage(_) => turns += 1,
            Event::Result {
                call, outcome, ran, ..
            } => calls.push(Settled {
                turn: turns.saturating_sub(1),
                checked: registry.check(call.tool(), call.arguments()).ok(),
                call,
                outcome,
                ran,
            }),
            _ => {}
        };
        let end = loop {
            let run = chat.run(&model, context).on_event(&mut note);
            let pending = match pollster::block_on(run.into_future()) {
                Ok(Step::Approval(pending)) => pending,
                end => break end,
            };
            rounds += 1;
            if rounds > MAX_APPROVAL_ROUNDS {
                return Err(Error::tools("its approvals expire before they can be used"));
            }
            for call in pending {
                let decision = match self.task.approves() {
                    true => Decision::Approve,
                    false => Decision::Deny(String::new()),
                };
                chat.decide(call.token(), decision).map_err(Error::tools)?;
            }
        };

        let log = (model.log.into_inner()).unwrap_or_else(PoisonError::into_inner);
        let responses = log.into_iter().collect::<Result<_, _>>()?;
        refuse_earlier_trials_writes(&calls)?;
        Ok(Played {
            declarations: registry.declarations().to_vec(),
            responses,
            calls,
            end: match end {
                Ok(step) => Ok(step),
                Err(AgentError::Wire(error)) => Err(error),
                Err(error) => return Err(Error::tools(error)),
            },
            usage: chat.usage(),
            state: None,
        })
    }
}

/// A write that an earlier trial made does not run again, and the model must not be blamed for that.
fn refuse_earlier_trials_writes(calls: &[Settled]) -> Result<(), Error> {
    let ran = |tool| calls.iter().any(|one| one.ran && one.call.tool() == tool);
    let mut replays = calls.iter().filter(|one| one.outcome.is_replay());
    match replays.find(|one| !ran(one.call.tool())) {
        Some(one) => Err(Error::tools(format!(
            "{} runs once, and the registry remembers an earlier trial's call; \
             build a new registry and store for each trial, in a `Fixture`",
            one.call.tool()
        ))),
        None => Ok(()),
    }
}
