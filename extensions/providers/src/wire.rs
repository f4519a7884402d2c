use std::collections::BTreeMap;

use serde_json::Value;
use tool_runtime::{Call, ErrorKind, Outcome};

use crate::api::ending::Ending;
use crate::api::read::check_error_body;
use crate::api::{ToolReply, Turn};
use crate::arguments::{self, restore};
use crate::error::WireError;
use crate::format::Format;
use crate::loss::{Loss, LossKind};
use crate::lower::ToolMapping;
use crate::names::Names;
use crate::stop::StopReason;
use crate::stream::Stream;
use crate::text_calls::TextCalls;

/// One set of tools in one API's format. Build it once, and use it for every request with those tools.
///
/// ```
/// use serde_json::json;
/// use tool_providers::{Format, Wire};
/// use tool_runtime::{Registry, tool, tools};
///
/// /// Tell the seconds since the start.
/// #[tool(read_only, name = "system.uptime")]
/// fn uptime() -> u64 {
///     42
/// }
///
/// let registry = Registry::new(tools![uptime])?;
/// let wire = Wire::new(Format::Anthropic, registry.declarations())?;
/// assert_eq!(wire.tools()[0]["name"], "system_uptime");
///
/// let response = json!({"stop_reason": "tool_use", "content": [
///     {"type": "tool_use", "id": "t1", "name": "system_uptime", "input": {}}
/// ]});
/// let outcomes = pollster::block_on(registry.call_all(&(), wire.calls(&response)?));
/// let messages = wire.reply(&response, &outcomes)?;
/// assert_eq!(messages[1]["content"][0]["content"], "42");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Wire {
    pub(crate) format: Format,
    pub(crate) tools: Value,
    pub(crate) losses: Vec<Loss>,
    pub(crate) names: Names,
    /// The key is the name that the model knows.
    pub(crate) mappings: BTreeMap<String, ToolMapping>,
    /// `None` if only native calls count.
    pub(crate) text_calls: Option<TextCalls>,
}

impl Wire {
    /// The format that it was built for.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The list for the request's `tools`; on Bedrock, `toolConfig.tools`. Leave an empty one out of
    /// the request, as [`request`](Self::request) does.
    pub fn tools(&self) -> &Value {
        &self.tools
    }

    /// What the format does not carry as declared.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// The response's calls, in order, with the names and arguments that the registry knows. It is empty
    /// if the response has only text.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use tool_providers::{Format, Wire};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Tell the seconds since the start.
    /// # #[tool(read_only, name = "system.uptime")]
    /// # fn uptime() -> u64 { 42 }
    /// # let registry: Registry = Registry::new(tools![uptime])?;
    /// let wire = Wire::new(Format::Anthropic, registry.declarations())?;
    /// let mut response = json!({"stop_reason": "tool_use", "content": [
    ///     {"type": "tool_use", "id": "t1", "name": "system_uptime", "input": {}}
    /// ]});
    /// assert_eq!(wire.calls(&response)?[0].tool(), "system.uptime");
    ///
    /// // The arguments of a response that ran out of tokens may be incomplete.
    /// response["stop_reason"] = "max_tokens".into();
    /// assert!(wire.calls(&response).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// The model's own text of the arguments is passed on if nothing needs undoing, or if it does not
    /// parse cleanly. Otherwise numbers keep every digit. Where an API sends arguments as an object, your
    /// JSON parser has already dropped a repeated key; a stream from Anthropic or Bedrock keeps it.
    ///
    /// # Which calls run
    /// A call is given only if the model finished asking for it, and only once. These rules hold in every
    /// format, whole or streamed.
    ///
    /// | The response has | The result |
    /// |---|---|
    /// | A stop reason that means failure, such as `abort`, `repetition` or `failed` | [`WireError::CutOff`] |
    /// | No stop reason, or an unknown one on Chat Completions or Ollama | The calls if each has a whole object as its arguments, and otherwise `CutOff` |
    /// | Calls and an unknown stop reason on another API | `CutOff`, since those vendors list their ordinary ends |
    /// | A call repeated with the same id, name and arguments, or with none of its arguments | The call, once |
    /// | Equal calls with different ids, or with no ids | Each of them |
    /// | A call that Anthropic withdrew, before a `fallback` block or by closing it as `incomplete` | Nothing for it, and `reply` leaves it out |
    /// | A call to a custom tool, or in another `namespace` or toolset | Nothing for it. It stays in the turn, the stop reason is `Calls`, and you add its result |
    ///
    /// # Errors
    /// If the response is an error body or malformed, ended in a failure, or was cut off and is not just text.
    pub fn calls(&self, response: &Value) -> Result<Vec<Call>, WireError> {
        let native = self.make_native(response, &[])?;
        let response = native.as_ref().unwrap_or(response);
        let calls = self.read_complete(response)?.calls.into_iter().map(|raw| {
            let mapping = self.mapping(&raw.name);
            let name = mapping.map_or(&*raw.name, |tool| &tool.name);
            let text = arguments::to_text(raw.arguments);
            let restored = mapping.and_then(|tool| restore(tool.marked.as_ref()?, &text));
            let call = Call::new(name, restored.unwrap_or(text));
            match raw.id_text() {
                Some(id) => call.with_id(id),
                None => call,
            }
        });
        Ok(calls.collect())
    }

    /// What the model said, without its reasoning. It reads a response that was cut off, too.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use tool_providers::{Format, Wire};
    /// let wire = Wire::new(Format::Anthropic, &[])?;
    /// let response = json!({"stop_reason": "end_turn", "content": [
    ///     {"type": "thinking", "thinking": "It rained.", "signature": "abc"},
    ///     {"type": "text", "text": "Not today."},
    /// ]});
    /// assert_eq!(wire.text(&response)?, "Not today.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the response is an error body or malformed.
    pub fn text(&self, response: &Value) -> Result<String, WireError> {
        let said = self.read(response)?.text;
        Ok(match &self.text_calls {
            Some(text_calls) => text_calls.text(&said),
            None => said,
        })
    }

    /// The sentence that tells the model how to send a call, if the response's text has what looks
    /// like one but is not read. After [`StopReason::UnreadCall`], send it as the user's next message.
    ///
    /// [Calls written as text](crate::manual::text_calls#a-call-that-is-not-read) has an example.
    ///
    /// # Errors
    /// As [`text`](Self::text).
    pub fn unread_call(&self, response: &Value) -> Result<Option<String>, WireError> {
        let said = self.text_to_read(response)?;
        Ok(said.and_then(|(text_calls, said)| text_calls.unread_call(&said)))
    }

    /// Why the model stopped, in the same terms for every API.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use tool_providers::{Format, StopReason, Wire};
    /// let wire = Wire::new(Format::OpenAiChat, &[])?;
    /// let response = json!({"choices": [{"finish_reason": "length", "message": {"content": "It is"}}]});
    /// assert_eq!(wire.stop_reason(&response)?, StopReason::CutOff);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`calls`](Self::calls), except that a refusal is [`StopReason::Refused`] whatever it holds.
    pub fn stop_reason(&self, response: &Value) -> Result<StopReason, WireError> {
        let native = self.make_native(response, &[])?;
        let readable = native.as_ref().unwrap_or(response);
        let mut turn = self.read(readable)?;
        if matches!(turn.ending, Ending::Refused(_)) {
            return Ok(StopReason::Refused);
        }
        turn.select_calls(self.format.api().layout(), &self.tools, readable)?;
        Ok(match turn.ending {
            _ if native.is_none() && self.unread_call(response)?.is_some() => {
                StopReason::UnreadCall
            }
            Ending::CutOff(_) => StopReason::CutOff,
            _ if turn.has_calls() => StopReason::Calls,
            Ending::Paused => StopReason::Paused,
            _ if turn.declined => StopReason::Refused,
            _ => StopReason::Answer,
        })
    }

    /// Starts to accumulate a streamed response. [`Stream`] has an example.
    pub fn stream(&self) -> Stream {
        let renamed = (self.mappings.iter())
            .filter(|(sent, tool)| **sent != tool.name)
            .map(|(sent, tool)| (sent.clone(), tool.name.clone()));
        let reader = self.text_calls.as_ref().map(TextCalls::reader);
        Stream::new(self.format.accumulator(), renamed.collect(), reader)
    }

    /// The messages to add to the conversation: the model's turn, then one result for each call.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use tool_providers::{Format, Wire};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Tell the seconds since the start.
    /// # #[tool(read_only, name = "system.uptime")]
    /// # fn uptime() -> u64 { 42 }
    /// # let registry: Registry = Registry::new(tools![uptime])?;
    /// let wire = Wire::new(Format::OpenAiChat, registry.declarations())?;
    /// let response = json!({"choices": [{"finish_reason": "tool_calls", "message": {"tool_calls": [
    ///     {"id": "c1", "type": "function", "function": {"name": "system_uptime", "arguments": "{}"}}
    /// ]}}]});
    /// let outcomes = pollster::block_on(registry.call_all(&(), wire.calls(&response)?));
    ///
    /// let messages = wire.reply(&response, &outcomes)?;
    /// assert_eq!(messages[0]["role"], "assistant");
    /// assert_eq!(messages[1], json!({"role": "tool", "tool_call_id": "c1", "content": "42"}));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// Images go inside the result where the API has a place for them, and in a user message after the
    /// results on Chat Completions and Ollama. An image of a type that the API refuses is only named, as
    /// are the other [parts of a result](tool_runtime::manual::results) that it has no place for. For
    /// [`Format::Mcp`], the reply is the JSON-RPC answer to the client's request.
    ///
    /// # How the turn is mended
    /// An API may refuse its own model's turn when it is sent back, and then every later request fails.
    /// So the turn is mended as follows. Reasoning and signatures stay as they came.
    ///
    /// | The model wrote | The history has |
    /// |---|---|
    /// | Arguments that are not a JSON object | The repaired object, or else `{}`. The result still tells the model what was wrong |
    /// | A name that the API refuses | A legal spelling. A made-up name never becomes that of a declared tool |
    /// | An id that is missing, blank, illegal or an earlier call's | Nine letters and digits derived from the response, which `calls` gives too. Gemini and Ollama need no id, so a missing one stays missing |
    /// | A blank text block, an empty list of calls or an empty message | Nothing in its place |
    ///
    /// A wire sees one response at a time, so it does not notice an id that a server used in an earlier turn.
    ///
    /// # Errors
    /// As [`calls`](Self::calls), and unless there is one outcome for each call, in order.
    pub fn reply(&self, response: &Value, outcomes: &[Outcome]) -> Result<Vec<Value>, WireError> {
        let native = self.make_native(response, outcomes)?;
        let api = self.format.api();
        let mut turn = self.read_complete(native.as_ref().unwrap_or(response))?;
        if let Some(charset) = api.charset() {
            let declared = self.mappings.keys().map(String::as_str);
            turn.mend_names(charset, &self.names, declared);
        }
        let mut messages = turn.take_history(api.layout());
        let calls = turn.calls;
        if calls.len() != outcomes.len() {
            let counts = format!("{} wanted, {} given", calls.len(), outcomes.len());
            return Err(WireError::Outcomes { reason: counts });
        }
        let mut replies = Vec::new();
        for (call, outcome) in calls.into_iter().zip(outcomes) {
            if let (Some(wanted), Some(given)) = (call.id_text(), outcome.call_id())
                && wanted != given
            {
                return Err(WireError::Outcomes {
                    reason: format!("{given:?} stands in the place of {wanted:?}"),
                });
            }
            let text = self.result_text(&call.name, outcome);
            replies.push(ToolReply {
                call,
                outcome,
                text,
                tools: &self.tools,
            });
        }
        if let Some((text_calls, said)) = self.text_to_read(response)?
            && let Some(prompted) = text_calls.make_prompted(response, &said)
        {
            messages = self.read(&prompted)?.take_history(api.layout());
            messages.push(text_calls.results(&replies));
        } else if !replies.is_empty() {
            messages.extend(api.result_messages(&replies));
        }
        Ok(messages)
    }

    /// The outcome's text. An error is rewritten to the names that the model knows, but a result is data.
    fn result_text(&self, tool: &str, outcome: &Outcome) -> String {
        let Some(error) = outcome.error() else {
            // Several APIs refuse a blank block.
            return match outcome.text() {
                text if text.trim().is_empty() => "The result is blank.".to_owned(),
                text => text.to_owned(),
            };
        };
        let mut text = self.names.rewrite_tools(outcome.text());
        // An error may point to a tool that a conversation will declare only from the next turn on.
        if let Some(charset) = self.format.api().charset() {
            let suggested = error
                .did_you_mean()
                .iter()
                .filter(|_| error.kind() == ErrorKind::UnknownTool);
            text = Names::new(
                suggested.map(String::as_str).chain(error.use_instead()),
                charset,
            )
            .rewrite_tools(&text);
        }
        let Some(tool) = self.mapping(tool).filter(|_| !error.problems().is_empty()) else {
            return text;
        };
        // The runtime's error describes a map, but the model was shown a list of pairs.
        if self
            .losses
            .iter()
            .any(|loss| loss.tool == tool.name && loss.kind == LossKind::Pairs)
        {
            text.push_str(" Where the schema has a list of {\"key\": .., \"value\": ..} pairs, send such a list, even for one pair.");
        }
        tool.properties.rewrite_properties(&text)
    }

    /// Accepts the registered name too, which a model may have learnt from a result.
    fn mapping(&self, name: &str) -> Option<&ToolMapping> {
        self.mappings.get(self.names.wire_name(name))
    }

    /// What the model said, if calls are to be looked for in it.
    fn text_to_read(&self, response: &Value) -> Result<Option<(&TextCalls, String)>, WireError> {
        let Some(text_calls) = &self.text_calls else {
            return Ok(None);
        };
        let turn = self.read(response)?;
        Ok((!turn.has_calls() && !turn.declined).then_some((text_calls, turn.text)))
    }

    /// The response with proper calls in place of those in its text, if there are any that count.
    fn make_native(
        &self,
        response: &Value,
        outcomes: &[Outcome],
    ) -> Result<Option<Value>, WireError> {
        let said = self.text_to_read(response)?;
        Ok(said.and_then(|(text_calls, said)| text_calls.make_native(response, &said, outcomes)))
    }

    fn read<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        check_error_body(response)?;
        self.format.api().read(response)
    }

    /// The turn with only the calls that may run.
    fn read_complete<'r>(&self, response: &'r Value) -> Result<Turn<'r>, WireError> {
        let mut turn = self.read(response)?;
        turn.select_calls(self.format.api().layout(), &self.tools, response)?;
        Ok(turn)
    }
}
