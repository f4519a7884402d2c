//! A run before it is awaited, and the loop that awaiting it starts.

use std::fmt;

use tool_conversation::Conversation;
use tool_runtime::Cancel;

use super::runner::{Host, Runner};
use crate::agent::Agent;
use crate::claims::Claims;
use crate::error::AgentError;
use crate::event::Event;
use crate::model::Model;
use crate::platform::{BoxFuture, MaybeSend};
use crate::state::State;
use crate::step::Step;

/// What [`Chat::run`](crate::Chat::run) gives. Awaiting it runs the chat, and the future is `Send`.
#[must_use = "a run does nothing until it is awaited"]
pub struct Run<'a, M, C = ()> {
    agent: &'a Agent<C>,
    state: &'a mut State,
    holder: &'a str,
    model: &'a M,
    context: &'a C,
    host: Host<'a>,
}

impl<'a, M, C> Run<'a, M, C> {
    pub(crate) fn new(
        agent: &'a Agent<C>,
        state: &'a mut State,
        holder: &'a str,
        model: &'a M,
        context: &'a C,
    ) -> Self {
        let host = Host {
            on_event: Box::new(drop),
            checkpoint: None,
            cancel: Cancel::new(),
        };
        Self {
            agent,
            state,
            holder,
            model,
            context,
            host,
        }
    }

    /// Receives each [`Event`] as it happens. The run waits for it, so it must not block.
    ///
    /// ```
    /// # use tool_agent::Event;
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
    /// # chat.say("Hi.");
    /// let mut shown = String::new();
    /// chat.run(&model, &())
    ///     .on_event(|event| {
    ///         if let Event::Text(text) = event {
    ///             shown.push_str(&text);
    ///         }
    ///     })
    ///     .await?;
    /// assert_eq!(shown, "Hello.");
    /// # Ok(()) }
    /// ```
    pub fn on_event(mut self, receive: impl FnMut(Event) + MaybeSend + 'a) -> Self {
        self.host.on_event = Box::new(receive);
        self
    }

    /// Saves the state when the run starts and ends, after each reply before its calls run, and after
    /// each write. The run waits for it, and stops if it fails.
    ///
    /// ```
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
    /// # chat.say("Hi.");
    /// # let folder = tempfile::tempdir()?;
    /// # let folder = folder.path();
    /// chat.run(&model, &())
    ///     .checkpoint(|state| async move {
    ///         // Write to a new file first, so that a crash cannot leave half a state.
    ///         let new = folder.join(state.id()).with_extension("new");
    ///         std::fs::write(&new, serde_json::to_vec(&state)?)?;
    ///         std::fs::rename(&new, folder.join(state.id()))
    ///     })
    ///     .await?;
    ///
    /// let saved = std::fs::read(folder.join(chat.state().id()))?;
    /// assert_eq!(agent.restore(serde_json::from_slice(&saved)?)?.messages(), chat.messages());
    /// # Ok(()) }
    /// ```
    pub fn checkpoint<F, E>(mut self, mut save: impl FnMut(State) -> F + MaybeSend + 'a) -> Self
    where
        F: Future<Output = Result<(), E>> + MaybeSend + 'a,
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        self.host.checkpoint = Some(Box::new(move |state| {
            let saved = save(state);
            Box::pin(async {
                saved
                    .await
                    .map_err(|why| AgentError::Checkpoint(why.into()))
            })
        }));
        self
    }

    /// Lets the host end the run with [`Step::Cancelled`]. The running tools are cancelled too.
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
    /// # chat.say("Hi.");
    /// let cancel = tool_runtime::Cancel::new();
    /// let run = chat.run(&model, &()).cancel(cancel.clone());
    /// cancel.cancel(); // Usually from another task.
    /// assert_eq!(run.await?, Step::Cancelled);
    ///
    /// // The next run goes on from there.
    /// assert_eq!(chat.run(&model, &()).await?, Step::Answer("Hello.".into()));
    /// # Ok(()) }
    /// ```
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.host.cancel = cancel;
        self
    }
}

impl<'a, M: Model, C: Sync + 'static> IntoFuture for Run<'a, M, C> {
    type Output = Result<Step, AgentError>;
    type IntoFuture = BoxFuture<'a, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Agent { registry, settings } = self.agent;
        let saved = self.state.conversation.clone();
        let claims = |store| Claims::new(store, settings, self.holder, &self.state.id);
        let mut runner = Runner {
            claims: registry.store().map(claims),
            conversation: Conversation::restore(&settings.policy, registry, saved),
            registry,
            settings,
            state: self.state,
            context: self.context,
            host: self.host,
        };
        Box::pin(async move {
            let step = run(&mut runner, self.model).await;
            if let Some(claims) = &runner.claims {
                claims.release().await;
            }
            step
        })
    }
}

async fn run<C: Sync + 'static>(
    runner: &mut Runner<'_, C>,
    model: &impl Model,
) -> Result<Step, AgentError> {
    runner.recover_writes().await?;
    runner.save().await?;
    let step = loop {
        if let Some(step) = &runner.state.step {
            break step.clone();
        }
        if runner.host.cancel.is_cancelled() {
            break Step::Cancelled;
        }
        match runner.state.turn {
            Some(_) => runner.advance_calls().await?,
            None => runner.ask_model(model).await?,
        }
    };
    runner.save().await?;
    if let Some(claims) = &mut runner.claims {
        claims.keep_only(&runner.state.revision).await?;
    }
    Ok(step)
}

impl<M, C> fmt::Debug for Run<'_, M, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("chat", &self.state.id)
            .finish_non_exhaustive()
    }
}
