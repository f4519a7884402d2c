//! A reply of the model whose calls are not all answered yet. It is part of the stored format.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tool_runtime::{Call, Decision, Outcome, Pending};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(crate) response: Value,
    pub(crate) calls: Vec<OpenCall>,
}

/// One call of the turn, and how far it has come.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct OpenCall {
    pub(crate) tool: String,
    /// As text, so that every digit comes back.
    arguments: String,
    id: Option<String>,
    /// The arguments that a person put in the place of the model's.
    pub(crate) edit: Option<Value>,
    pub(crate) approval: Approval,
    /// Whether it is a write that has been claimed, and so must never start again.
    pub(crate) started: bool,
    pub(crate) outcome: Option<Outcome>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Approval {
    NotAsked,
    Asked(Pending),
    Decided(Pending, Decision),
    /// The user sent a new message before the call had run or been decided.
    Superseded,
}

impl Turn {
    /// The calls that wait for a decision, in order.
    pub(crate) fn pending(&self) -> Vec<Pending> {
        let asked = self.calls.iter().filter_map(|open| match &open.approval {
            Approval::Asked(pending) if open.outcome.is_none() => Some(pending.clone()),
            _ => None,
        });
        asked.collect()
    }
}

impl OpenCall {
    pub(crate) fn new(call: &Call, outcome: Option<Outcome>) -> Self {
        Self {
            tool: call.tool().to_owned(),
            arguments: call.arguments().to_string(),
            id: call.id().map(str::to_owned),
            edit: None,
            approval: Approval::NotAsked,
            started: false,
            outcome,
        }
    }

    /// The call as it would run now, without its decision.
    pub(crate) fn call(&self) -> Call {
        let call = match &self.edit {
            Some(edit) => Call::new(&self.tool, edit),
            None => Call::new(&self.tool, &self.arguments),
        };
        self.id.iter().fold(call, Call::with_id)
    }

    /// The decision, if it is one that runs nothing.
    pub(crate) fn denial(&self) -> Option<&Decision> {
        match &self.approval {
            Approval::Decided(_, Decision::Approve | Decision::Edit(_)) => None,
            Approval::Decided(_, denial) => Some(denial),
            _ => None,
        }
    }
}
