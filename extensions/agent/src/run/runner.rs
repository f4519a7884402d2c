//! What the steps of a run share.
//!
//! The host may drop a run at any `await`, so the state is fit to go on from at each of them.

use serde_json::Value;
use tool_conversation::Conversation;
use tool_providers::{Format, Wire, WireError};
use tool_runtime::{Cancel, Registry};

use crate::agent::Settings;
use crate::claims::Claims;
use crate::error::AgentError;
use crate::event::Event;
use crate::platform::{BoxFn, BoxFuture};
use crate::state::{State, random_id};

type Checkpoint<'a> = BoxFn<'a, State, BoxFuture<'a, Result<(), AgentError>>>;

/// What the host gave to one run.
pub(super) struct Host<'a> {
    pub(super) on_event: BoxFn<'a, Event, ()>,
    pub(super) checkpoint: Option<Checkpoint<'a>>,
    pub(super) cancel: Cancel,
}

pub(super) struct Runner<'a, C> {
    pub(super) registry: &'a Registry<C>,
    pub(super) settings: &'a Settings,
    pub(super) state: &'a mut State,
    pub(super) context: &'a C,
    pub(super) conversation: Conversation<C>,
    /// `None` if the registry has no scope. The chat then has only one copy.
    pub(super) claims: Option<Claims<'a>>,
    pub(super) host: Host<'a>,
}

impl<C: Sync + 'static> Runner<'_, C> {
    pub(super) fn emit(&mut self, event: Event) {
        (self.host.on_event)(event);
    }

    /// The store comes first, so that a run which has lost the chat does not overwrite the winner's state.
    pub(super) async fn save(&mut self) -> Result<(), AgentError> {
        if let Some(claims) = &mut self.claims {
            let revision = random_id();
            claims
                .add_revision(self.state.usage.turns(), &revision)
                .await?;
            self.state.revision = revision;
        }
        match &mut self.host.checkpoint {
            Some(checkpoint) => checkpoint(self.state.clone()).await,
            None => Ok(()),
        }
    }

    /// It is made anew for each use, since a search adds to the declarations.
    pub(super) fn wire(&self) -> Result<Wire, WireError> {
        Wire::builder(self.settings.format, self.conversation.declarations())
            .calling(self.settings.calling)
            .cache(self.settings.cache)
            .build()
    }

    pub(super) fn push_user(&mut self, wire: &Wire, text: &str) {
        let mut message = wire.user(text);
        // Bedrock requires the roles to alternate.
        if self.settings.format == Format::Bedrock
            && let Some(last) = self.state.messages.last_mut()
            && last["role"] == "user"
            && let Value::Array(blocks) = &mut last["content"]
        {
            return blocks.push(message["content"][0].take());
        }
        self.state.messages.push(message);
    }
}
