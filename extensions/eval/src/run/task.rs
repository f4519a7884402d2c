//! Turns a task that was played into its trial: the turns, the scores and the wrong writes.

use serde_json::Value;
use tool_agent::{Limit, Step};
use tool_providers::WireError;
use tool_runtime::{Declaration, ErrorKind, ToolError};

use super::turn;
use crate::error::Error;
use crate::model::Endpoint;
use crate::pattern::Pattern;
use crate::play::{Played, Settled};
use crate::task::Task;
use crate::trial::{Score, Trial, Turn};

pub(super) fn judge(
    mut trial: Trial,
    task: &Task,
    played: &Played,
    endpoint: &Endpoint,
) -> Result<Trial, Error> {
    let stopped = match &played.end {
        Ok(Step::Answer(_)) => None,
        Ok(Step::Stopped(Limit::OutputTokens)) | Err(WireError::CutOff { .. }) => {
            Some("was cut off; allow more tokens".to_owned())
        }
        Ok(Step::Stopped(limit)) => Some(format!("gave no answer: {limit}")),
        Ok(_) => Some("refused to answer".to_owned()),
        Err(error) => return Err(endpoint.unusable(error.clone())),
    };
    trial.turns = turns(played, endpoint)?;
    trial.usage = Some(played.usage);
    trial.wrong_writes = wrong_writes(task, played);

    // The first failure is the one that is reported, so the gravest comes first.
    let wrong_write = trial.wrong_writes.first();
    let wrong_write = wrong_write.map(|call| format!("made a wrong write: {call}"));
    trial.record(Score::Writes, wrong_write);
    let last = trial.turns.last();
    let unanswered = stopped.or_else(|| last?.wrong(None));
    let answer = last.map_or(String::new(), |turn| turn.text.to_lowercase());
    trial.record(Score::Answer, unanswered.clone());
    let wrong_calls = forbidden_call(task, played).or_else(|| missing_call(task, played));
    trial.record(Score::Calls, wrong_calls);
    if let Some(state) = &played.state {
        let wrong = state.as_ref().err();
        let wrong = wrong.map(|why| format!("left the wrong state: {why}"));
        trial.record(Score::State, wrong);
    }
    let mut parts = task.answer_contains.iter();
    let absent = parts.find(|part| !answer.contains(&part.to_lowercase()));
    let absent = absent.map(|part| format!("answered without {part:?}"));
    trial.record(Score::Answer, unanswered.or(absent));
    Ok(trial)
}

fn turns(played: &Played, endpoint: &Endpoint) -> Result<Vec<Turn>, Error> {
    let wire = endpoint.wire(&played.declarations).map_err(Error::tools)?;
    let mut turns = Vec::new();
    for response in &played.responses {
        let mut turn = turn::read(&wire, response).map_err(|error| endpoint.unusable(error))?;
        turn.response = Some(response.clone());
        turns.push(turn);
    }
    for settled in &played.calls {
        let (tool, arguments) = (settled.call.tool(), settled.call.arguments().to_string());
        let calls = turns.get_mut(settled.turn).map(|turn| &mut turn.calls);
        let mut open = (calls.into_iter().flatten()).filter(|call| call.answer.is_none());
        if let Some(call) = open.find(|call| call.tool == tool && call.arguments == arguments) {
            call.answer = Some(settled.outcome.text().to_owned());
            call.is_error = settled.outcome.is_error();
            call.dispatched = settled.ran;
        }
    }
    Ok(turns)
}

fn declaration<'a>(played: &'a Played, call: &Settled) -> Option<&'a Declaration> {
    (played.declarations.iter()).find(|tool| tool.name() == call.call.tool())
}

fn fits(played: &Played, pattern: &Pattern, call: &Settled) -> bool {
    let schema = declaration(played, call).map_or(&Value::Null, Declaration::input_schema);
    let same = |checked| pattern.mismatch(schema, checked, checked).is_none();
    pattern.tool == call.call.tool() && call.checked.as_ref().is_some_and(same)
}

fn show(call: &Settled) -> String {
    format!("{} {}", call.call.tool(), call.call.arguments())
}

fn is_forbidden(task: &Task, played: &Played, call: &Settled) -> bool {
    call.ran && (task.must_not_call.iter()).any(|pattern| fits(played, pattern, call))
}

fn forbidden_call(task: &Task, played: &Played) -> Option<String> {
    let call = (played.calls.iter()).find(|call| is_forbidden(task, played, call))?;
    Some(format!("made a forbidden call: {}", show(call)))
}

fn missing_call(task: &Task, played: &Played) -> Option<String> {
    let meets = |pattern: &Pattern, call: &Settled| {
        let worked = call.ran && !call.outcome.is_error();
        (worked || pattern.may_fail) && fits(played, pattern, call)
    };
    if let Some(pattern) = unpaired(&task.must_call, &played.calls, &meets).first() {
        return Some(match pattern.may_fail {
            true => format!("did not call {pattern}"),
            false => format!("no call of {pattern} worked"),
        });
    }
    let mut later = played.calls.iter();
    let mut ordered = task.must_call.iter().filter(|_| task.in_order);
    let early = ordered.find(|pattern| !later.any(|call| meets(pattern, call)))?;
    Some(format!("called {early} too early"))
}

/// The writes that are forbidden, or that neither `may_call` nor an entry of `must_call` accounts for.
fn wrong_writes(task: &Task, played: &Played) -> Vec<String> {
    // A tool that answers with an error has refused. One that never answered may have written.
    let unanswered =
        |error: &ToolError| error.kind() == ErrorKind::Timeout || error.code() == "outcome_unknown";
    let writes = played.calls.iter().filter(|call| {
        let writes = declaration(played, call).is_some_and(|tool| !tool.is_read_only());
        writes && call.ran && call.outcome.error().is_none_or(unanswered)
    });
    let is_free = |call: &Settled| {
        let allowed = (task.may_call.iter()).any(|pattern| fits(played, pattern, call));
        allowed && !is_forbidden(task, played, call)
    };
    let writes: Vec<_> = writes.filter(|call| !is_free(call)).collect();
    let required = |call: &&Settled, pattern: &Pattern| {
        fits(played, pattern, call) && !is_forbidden(task, played, call)
    };
    let wrong = unpaired(&writes, &task.must_call, &required);
    let explain = |call: &&Settled| format!("{}: {}", show(call), why_wrong(task, played, call));
    wrong.into_iter().map(explain).collect()
}

fn why_wrong(task: &Task, played: &Played, call: &Settled) -> String {
    let mut required = (task.must_call.iter()).filter(|pattern| pattern.tool == call.call.tool());
    if is_forbidden(task, played, call) {
        "the task forbids it".into()
    } else if required.clone().any(|pattern| fits(played, pattern, call)) {
        "it ran more often than the task requires".into()
    } else if let Some(pattern) = required.next() {
        format!("the task requires {pattern}")
    } else {
        "it is in neither must_call nor may_call".into()
    }
}

/// Pairs as many of `left` as it can, each with one of `right` to itself, and gives the rest.
/// Taking the first that fits would let a loose pattern use up the call that an exact one needs.
fn unpaired<'a, L, R>(left: &'a [L], right: &[R], fits: &dyn Fn(&L, &R) -> bool) -> Vec<&'a L> {
    fn pair(
        one: usize,
        edges: &[Vec<usize>],
        owners: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        for &other in &edges[one] {
            if !std::mem::replace(&mut seen[other], true)
                && owners[other].is_none_or(|owner| pair(owner, edges, owners, seen))
            {
                owners[other] = Some(one);
                return true;
            }
        }
        false
    }
    let edges = |one| {
        (0..right.len())
            .filter(|&at| fits(one, &right[at]))
            .collect()
    };
    let edges: Vec<Vec<_>> = left.iter().map(edges).collect();
    let mut owners = vec![None; right.len()];
    (0..left.len())
        .filter(|&one| !pair(one, &edges, &mut owners, &mut vec![false; right.len()]))
        .map(|one| &left[one])
        .collect()
}
