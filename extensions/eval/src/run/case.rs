//! Runs one case and scores it, in as few turns as the scores need.

use serde_json::{Map, Value};
use tool_providers::{ToolChoice, Wire};
use tool_runtime::Call;

use super::turn;
use crate::cases::Case;
use crate::error::Error;
use crate::model::Endpoint;
use crate::progress::Progress;
use crate::tool_set::{ToolSet, raw_arguments};
use crate::trial::{Score, Trial, Turn};

pub(super) struct CaseRunner<'a> {
    pub(super) endpoint: &'a Endpoint,
    pub(super) progress: &'a dyn Fn(Progress<'_>),
    pub(super) tools: &'a ToolSet<'a>,
    pub(super) wire: &'a Wire,
    pub(super) system: Option<&'a str>,
    pub(super) case: &'a Case,
    pub(super) messages: Vec<Value>,
    pub(super) trial: Trial,
}

/// How the calls of one turn went.
struct Attempt {
    /// How the arguments differ from what is expected.
    mismatch: Option<String>,
    refused: bool,
}

impl CaseRunner<'_> {
    pub(super) fn run(mut self) -> Result<Trial, Error> {
        let case = self.case;
        let Some(tool) = case.tool.as_deref() else {
            let (_, wrong) = self.ask(None)?;
            self.trial.record(Score::Tool, wrong.clone());
            self.trial.record(Score::Stopping, wrong);
            return Ok(self.trial);
        };
        let called = match &case.bad_arguments {
            Some(arguments) => {
                self.seed(tool, arguments)?;
                self.recover(tool)?
            }
            None => self.choose(tool)?,
        };
        if called && case.then_stops {
            let (_, wrong) = self.ask(None)?;
            let wrong = wrong.map(|why| format!("after the result, {why}"));
            self.trial.record(Score::Stopping, wrong);
        }
        Ok(self.trial)
    }

    /// True if the expected call was made in the end.
    fn choose(&mut self, tool: &str) -> Result<bool, Error> {
        let (response, wrong) = self.ask(Some(tool))?;
        if !self.trial.record(Score::Tool, wrong) {
            return Ok(false);
        }
        let attempt = self.answer(&response, true)?;
        // The expected call may itself fail, as a look-up of something absent does.
        if self.trial.record(Score::Arguments, attempt.mismatch) {
            return Ok(true);
        }
        Ok(attempt.refused && self.recover(tool)?)
    }

    fn recover(&mut self, tool: &str) -> Result<bool, Error> {
        let (response, mut wrong) = self.ask(Some(tool))?;
        if wrong.is_none() {
            let attempt = self.answer(&response, true)?;
            wrong = (attempt.mismatch).or(attempt.refused.then(|| "failed again".into()));
        }
        let wrong = wrong.map(|why| format!("after the error, {why}"));
        Ok(self.trial.record(Score::Recovery, wrong))
    }

    /// Starts the conversation with a call that fails, as if the model had made it.
    fn seed(&mut self, tool: &str, arguments: &Map<String, Value>) -> Result<(), Error> {
        let index = (self.tools.declarations.iter()).position(|one| one.name() == tool);
        let sent = &self.wire.tools()[index.unwrap_or_default()];
        let response = self.endpoint.seed(tool, sent, arguments);
        self.trial.turns.push(self.read(&response)?);
        if self.answer(&response, false)?.refused {
            return Ok(());
        }
        Err(self.case.nothing_to_recover_from())
    }

    /// The response, and why it is not the expected choice.
    fn ask(&mut self, expected: Option<&str>) -> Result<(Value, Option<String>), Error> {
        let request = (self.wire).request(self.system, &self.messages, ToolChoice::Auto);
        let request = request.map_err(|error| self.endpoint.unusable(error))?;
        let response = self.endpoint.send(&request, self.progress)?;
        let mut turn = self.read(&response)?;
        turn.response = Some(response.clone());
        let wrong = turn.wrong(expected);
        self.trial.turns.push(turn);
        Ok((response, wrong))
    }

    fn read(&self, response: &Value) -> Result<Turn, Error> {
        turn::read(self.wire, response).map_err(|error| self.endpoint.unusable(error))
    }

    /// Answers the last turn's calls. Of several, the best one counts.
    fn answer(&mut self, response: &Value, use_canned: bool) -> Result<Attempt, Error> {
        let unusable = |error| self.endpoint.unusable(error);
        let calls = self.wire.calls(response).map_err(unusable)?;
        let (mut answered, mut attempts) = (Vec::new(), Vec::new());
        for call in calls {
            let canned = self.case.result.as_deref().filter(|_| use_canned);
            let answer = self.tools.answer(&call, canned)?;
            attempts.push(Attempt {
                mismatch: self.mismatch(&call),
                refused: answer.is_error,
            });
            answered.push((call, answer));
        }
        let recorded = self.trial.turns.last_mut().map(|turn| &mut turn.calls);
        for (recorded, (_, answer)) in recorded.into_iter().flatten().zip(&answered) {
            recorded.answer = Some(answer.text.clone());
            recorded.is_error = answer.is_error;
            recorded.dispatched = answer.ran;
        }
        let reply = self.endpoint.reply(self.wire, response, &answered);
        self.messages.extend(reply.map_err(unusable)?);
        (attempts.into_iter())
            .min_by_key(|attempt| (attempt.mismatch.is_some(), attempt.refused))
            .ok_or_else(|| Error::endpoint("a response lost its calls"))
    }

    fn mismatch(&self, call: &Call) -> Option<String> {
        let Ok(checked) = self.tools.check(call) else {
            return Some(format!("sent invalid arguments: {}", call.arguments()));
        };
        let tool = self.tools.declaration(call.tool());
        let schema = tool.map_or(&Value::Null, |tool| tool.input_schema());
        let sent = raw_arguments(call).unwrap_or_else(|_| checked.clone());
        self.case.pattern()?.mismatch(schema, &sent, &checked)
    }
}
