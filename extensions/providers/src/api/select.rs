//! Decides which of a turn's calls run: those that are ours and that the model finished, once each.

use std::collections::HashSet;

use serde_json::Value;

use super::ending::Ending;
use super::layout::CallLayout;
use super::{RawCall, Turn, ids};
use crate::arguments;
use crate::error::WireError;

impl Turn<'_> {
    /// Leaves the calls that may run, each with its own id. `tools` is the list as it was sent.
    pub(crate) fn select_calls(
        &mut self,
        layout: Option<&CallLayout>,
        tools: &Value,
        response: &Value,
    ) -> Result<(), WireError> {
        let foreign = self.calls.extract_if(.., |call| !is_ours(call, tools));
        self.foreign_ids.extend(foreign.map(|call| call.id));
        self.drop_repeats();
        self.check_finished()?;
        match layout {
            Some(layout) => ids::assign(self, layout.ids, response),
            None => self.check_distinct_ids()?,
        }
        Ok(())
    }

    /// Equal calls with no id are kept, since a model may well ask for two rolls of a die.
    fn drop_repeats(&mut self) {
        if self.calls.len() < 2 {
            return;
        }
        let identity = |call: &RawCall<'_>| {
            let has_id = call.id_text().is_some_and(|id| !id.trim().is_empty());
            has_id.then(|| (call.id.to_string(), call.name.to_string()))
        };
        let filled = self
            .calls
            .iter()
            .filter(|call| !arguments::is_empty(call.arguments));
        let filled: HashSet<_> = filled.filter_map(identity).collect();
        let mut seen = HashSet::new();
        let repeats = self.calls.extract_if(.., |call| {
            identity(call).is_some_and(|identity| {
                // A copy with no arguments only announced the one that has them.
                (arguments::is_empty(call.arguments) && filled.contains(&identity))
                    || !seen.insert((identity, arguments::canonical(call.arguments)))
            })
        });
        self.dropped.extend(repeats.map(|call| call.position));
    }

    fn check_finished(&self) -> Result<(), WireError> {
        let only_text = !self.has_calls() && !self.text.is_empty();
        let all_whole = || {
            self.calls
                .iter()
                .all(|call| arguments::is_whole(call.arguments))
        };
        let reason = match self.ending {
            Ending::Failed(reason) => reason,
            Ending::CutOff(reason) | Ending::Refused(reason) if !only_text => reason,
            Ending::Unknown(reason) if !all_whole() => {
                reason.unwrap_or("it has no stop reason, and a call's arguments are not whole")
            }
            _ => return self.check_not_split(),
        };
        Err(WireError::CutOff {
            reason: format!("{reason:.100}"),
        })
    }

    /// A call whose arguments went astray would run with `{}`.
    fn check_not_split(&self) -> Result<(), WireError> {
        let any = |nameless: bool, empty: bool| {
            (self.calls.iter()).any(|call| {
                call.name.is_empty() == nameless && arguments::is_empty(call.arguments) == empty
            })
        };
        if any(true, false) && any(false, true) {
            return Err(WireError::malformed(
                "a call's name and its arguments came as two calls",
            ));
        }
        Ok(())
    }

    /// A client chose these ids and waits on them, so they cannot be replaced.
    fn check_distinct_ids(&self) -> Result<(), WireError> {
        let mut seen = HashSet::new();
        if self
            .calls
            .iter()
            .all(|call| seen.insert(call.id.to_string()))
        {
            Ok(())
        } else {
            Err(WireError::malformed(
                "two different requests have the same id",
            ))
        }
    }
}

/// A wire declares no namespace, but OpenAI puts a deferred tool in one of the tool's own name.
fn is_ours(call: &RawCall<'_>, tools: &Value) -> bool {
    let mut tools = tools.as_array().into_iter().flatten();
    call.namespace.is_empty()
        || (call.namespace == call.name
            && tools.any(|tool| tool["name"] == call.namespace && tool["defer_loading"] == true))
}
