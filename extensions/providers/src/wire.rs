use std::collections::BTreeMap;

use serde_json::Value;
use tool_runtime::{Call, Declaration, ErrorKind, Outcome};

use crate::api::{self, Answer, Turn};
use crate::names::Names;
use crate::{Format, Loss, LossKind, Stream, WireBuilder, WireError, arguments};

/// One set of tools in one API's format. Build it once, and use it for every request with those tools.
#[derive(Debug, Clone)]
pub struct Wire {
    pub(crate) format: Format,
    pub(crate) tools: Value,
    pub(crate) losses: Vec<Loss>,
    pub(crate) names: Names,
    /// By the name that the model knows.
    pub(crate) known: BTreeMap<String, Known>,
}

/// What it takes to read one tool's calls.
#[derive(Debug, Clone)]
pub(crate) struct Known {
    pub(crate) name: String,
    /// The lowered schema with its marks, if anything has to be undone.
    pub(crate) plan: Option<Value>,
    pub(crate) properties: Names,
}

impl Wire {
    /// Lowers `declarations` to what `format` takes.
    ///
    /// # Errors
    /// If there are more tools than the API takes, two share a name, or a schema is not that of an
    /// object or refers to something outside itself.
    pub fn new(format: Format, declarations: &[Declaration]) -> Result<Self, WireError> {
        Self::builder(format, declarations).build()
    }

    /// As [`new`](Self::new), with deferred loading or a choice of strict tools.
    pub fn builder(format: Format, declarations: &[Declaration]) -> WireBuilder<'_> {
        WireBuilder::new(format, declarations)
    }

    /// The format that it speaks.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The list for the request's `tools`. Leave an empty one out of the request.
    pub fn tools(&self) -> &Value {
        &self.tools
    }

    /// What the format does not carry as declared.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// The response's calls, in order, with every lowering undone. Empty if the model only spoke.
    ///
    /// # Errors
    /// If the response is an error body or malformed, or was cut off and is not just text.
    pub fn calls(&self, response: &Value) -> Result<Vec<Call>, WireError> {
        let calls = self.whole(response)?.calls.into_iter().map(|sent| {
            let known = self.find(sent.name);
            let name = known.map_or(sent.name, |tool| &tool.name);
            let text = match sent.arguments {
                Value::String(text) if !text.trim().is_empty() => text.clone(),
                Value::String(_) | Value::Null => "{}".to_owned(),
                value => value.to_string(),
            };
            let raised = known.and_then(|tool| arguments::raise(tool.plan.as_ref()?, &text));
            let call = Call::new(name, raised.unwrap_or(text));
            match sent.id_text() {
                Some(id) => call.with_id(id),
                None => call,
            }
        });
        Ok(calls.collect())
    }

    /// What the model said, without its reasoning. It reads a response that was cut off, too.
    ///
    /// # Errors
    /// If the response is an error body or malformed.
    pub fn text(&self, response: &Value) -> Result<String, WireError> {
        Ok(self.read(response)?.text)
    }

    /// Starts to gather a streamed response.
    pub fn stream(&self) -> Stream {
        Stream::new(self.format)
    }

    /// The messages to add to the conversation: the model's turn, then the results.
    ///
    /// # Errors
    /// As [`calls`](Self::calls), and unless there is one outcome for each call, in order.
    pub fn reply(&self, response: &Value, outcomes: &[Outcome]) -> Result<Vec<Value>, WireError> {
        let Turn {
            calls,
            mut messages,
            ..
        } = self.whole(response)?;
        if calls.len() != outcomes.len() {
            let counts = format!("{} wanted, {} given", calls.len(), outcomes.len());
            return Err(WireError::Outcomes { reason: counts });
        }
        let mut answers = Vec::new();
        for (call, outcome) in calls.into_iter().zip(outcomes) {
            if let (Some(wanted), Some(given)) = (call.id_text(), outcome.call_id())
                && wanted != given
            {
                return Err(WireError::Outcomes {
                    reason: format!("{given:?} stands in the place of {wanted:?}"),
                });
            }
            let text = self.word(call.name, outcome);
            answers.push(Answer {
                call,
                outcome,
                text,
            });
        }
        if !answers.is_empty() {
            messages.extend(self.format.api().answer(&answers));
        }
        Ok(messages)
    }

    /// The outcome's text. An error uses the names that the model knows; a result is data, and stays.
    fn word(&self, tool: &str, outcome: &Outcome) -> String {
        let Some(error) = outcome.error() else {
            // Several APIs refuse a blank block.
            let blank = outcome.text().trim().is_empty();
            return if blank {
                "The result is blank."
            } else {
                outcome.text()
            }
            .to_owned();
        };
        let mut text = self.names.respell_tools(outcome.text());
        // An error may point to a tool that a conversation will declare only from the next turn on.
        if let Some(alphabet) = self.format.api().alphabet() {
            let suggested = error
                .did_you_mean()
                .iter()
                .filter(|_| error.kind() == ErrorKind::UnknownTool);
            text = Names::new(
                suggested.map(String::as_str).chain(error.use_instead()),
                alphabet,
            )
            .respell_tools(&text);
        }
        let Some(tool) = self.find(tool).filter(|_| !error.problems().is_empty()) else {
            return text;
        };
        // The runtime speaks of the map that it declared, which the model never saw.
        if self
            .losses
            .iter()
            .any(|loss| loss.tool == tool.name && loss.kind == LossKind::Pairs)
        {
            text.push_str(" Where the schema has a list of {\"key\": .., \"value\": ..} pairs, send such a list, even for one pair.");
        }
        tool.properties.respell_properties(&text)
    }

    /// A model may also have learnt the registered name, from a result.
    fn find(&self, name: &str) -> Option<&Known> {
        self.known.get(self.names.sent(name))
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        api::refuse_error_body(response)?;
        self.format.api().read(response)
    }

    fn whole<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let turn = self.read(response)?;
        match turn.cut_off {
            Some(why) if !turn.calls.is_empty() || turn.text.is_empty() => Err(WireError::CutOff {
                reason: why.to_owned(),
            }),
            _ => Ok(turn),
        }
    }
}
