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
///
/// ```
/// # use tool_agent::Step;
/// # /// Pay an order's price back to the customer.
/// # #[tool_runtime::tool(destructive, confirm)]
/// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
/// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
/// # let model = tool_agent::Scripted::new([
/// #     serde_json::json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Hello."}]}),
/// # ]);
/// let mut chat = agent.chat();
/// chat.say("Hi.");
/// assert_eq!(chat.run(&model, &()).await?, Step::Answer("Hello.".into()));
/// assert_eq!(chat.messages().len(), 2);
/// assert_eq!(chat.usage().turns(), 1);
/// # Ok(()) }
/// ```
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
    ///
    /// Use it to shorten a long history. Keep each call together with its result, or the API will
    /// refuse the request.
    ///
    /// ```
    /// # use serde_json::json;
    /// # /// Pay an order's price back to the customer.
    /// # #[tool_runtime::tool(destructive, confirm)]
    /// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
    /// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
    /// let chat = agent.chat_from(vec![
    ///     json!({"role": "user", "content": "Summarize our chat so far."}),
    ///     json!({"role": "assistant", "content": "We refunded order 42."}),
    /// ]);
    /// assert_eq!(chat.messages().len(), 2);
    /// # Ok(()) }
    /// ```
    pub fn chat_from(&self, messages: Vec<Value>) -> Chat<C> {
        self.open(State::new(self.settings.format, messages))
    }

    /// Goes on from a saved state, in any process whose registry has the same store.
    ///
    /// ```
    /// # use tool_agent::Step;
    /// # use tool_runtime::Decision;
    /// # /// Pay an order's price back to the customer.
    /// # #[tool_runtime::tool(destructive, confirm)]
    /// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
    /// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
    /// # let model = tool_agent::Scripted::new([
    /// #     serde_json::json!({"stop_reason": "tool_use", "content": [
    /// #         {"type": "tool_use", "id": "t1", "name": "refund_order", "input": {"order_id": 42}}]}),
    /// #     serde_json::json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Done."}]}),
    /// # ]);
    /// let mut chat = agent.chat();
    /// chat.say("Refund order 42.");
    /// assert!(matches!(chat.run(&model, &()).await?, Step::Approval(_)));
    /// let saved = serde_json::to_string(chat.state())?;
    ///
    /// // Later, the person has decided.
    /// let mut chat = agent.restore(serde_json::from_str(&saved)?)?;
    /// let waiting = chat.pending();
    /// chat.decide(waiting[0].token(), Decision::Approve)?;
    /// assert_eq!(chat.run(&model, &()).await?, Step::Answer("Done.".into()));
    /// # Ok(()) }
    /// ```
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
    /// ```
    /// # use serde_json::json;
    /// # use tool_agent::Step;
    /// # use tool_runtime::Decision;
    /// # /// Pay an order's price back to the customer.
    /// # #[tool_runtime::tool(destructive, confirm)]
    /// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
    /// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
    /// # let model = tool_agent::Scripted::new([
    /// #     serde_json::json!({"stop_reason": "tool_use", "content": [
    /// #         {"type": "tool_use", "id": "t1", "name": "refund_order", "input": {"order_id": 42}}]}),
    /// #     serde_json::json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Done."}]}),
    /// # ]);
    /// # let mut chat = agent.chat();
    /// chat.say("Refund order 42.");
    /// let Step::Approval(calls) = chat.run(&model, &()).await? else { panic!() };
    /// let token = calls[0].token();
    ///
    /// // The person corrects the order's number. An edit must fit the tool.
    /// assert!(chat.decide(token, Decision::Edit(json!({"order_id": -1}))).is_err());
    /// chat.decide(token, Decision::Edit(json!({"order_id": 43})))?;
    /// chat.run(&model, &()).await?;
    /// assert!(chat.messages()[2].to_string().contains("Refunded 43."));
    /// # Ok(()) }
    /// ```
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
    ///
    /// `context` is what the tools get through `#[context]`.
    ///
    /// ```
    /// # use tool_agent::Step;
    /// # /// Pay an order's price back to the customer.
    /// # #[tool_runtime::tool(destructive, confirm)]
    /// # fn refund_order(/** The order's number. */ order_id: u32) -> String { format!("Refunded {order_id}.") }
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let registry = tool_runtime::Registry::<()>::builder().tools(tool_runtime::tools![refund_order]).single_user().build()?;
    /// # let agent = tool_agent::Agent::new(registry, tool_agent::Format::Anthropic);
    /// # let model = tool_agent::Scripted::new([
    /// #     serde_json::json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Hello."}]}),
    /// # ]);
    /// # let mut chat = agent.chat();
    /// chat.say("Hi.");
    /// match chat.run(&model, &()).await? {
    ///     Step::Answer(text) | Step::Refused(text) => println!("{text}"),
    ///     Step::Approval(calls) => println!("{} calls wait for you.", calls.len()),
    ///     Step::Stopped(limit) => println!("Stopped: {limit}."),
    ///     _ => {}
    /// }
    /// # Ok(()) }
    /// ```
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
