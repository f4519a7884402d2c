//! A chat's two records in the registry's store.
//!
//! The lease keeps a second run out, and expires if its holder dies. Safety does not rest on it, but on
//! the record of progress: every step swaps that, so of two runs only one can take the next.

use serde::{Deserialize, Serialize};
use tool_runtime::store::Store;

use crate::agent::Settings;
use crate::error::AgentError;
use crate::state::State;
use crate::version::Version;

/// Part of the stored format.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    version: Version,
    /// The revisions that may go on, each with its turn. An older one could repeat a write unawares.
    revisions: Vec<(u64, String)>,
    /// The writes that have started in the latest turn that had any: that turn, and their positions.
    writes: Vec<(u64, usize)>,
}

/// One run's hold on a chat.
pub(crate) struct Claims<'a> {
    store: &'a dyn Store,
    settings: &'a Settings,
    holder: &'a str,
    key: String,
    record: Record,
    /// What the next swap must expect.
    stored: Option<Vec<u8>>,
}

impl<'a> Claims<'a> {
    pub(crate) fn new(
        store: &'a dyn Store,
        settings: &'a Settings,
        holder: &'a str,
        chat: &str,
    ) -> Self {
        Self {
            store,
            settings,
            holder,
            key: format!("chat/{chat}"),
            record: Record::default(),
            stored: None,
        }
    }

    /// Takes the lease if `state` may go on, and gives the positions of its turn's writes that have started.
    pub(crate) async fn open(&mut self, state: &State) -> Result<Vec<usize>, AgentError> {
        self.renew_lease().await?;
        self.stored = self.store.get(&self.key).await.map_err(AgentError::Store)?;
        let turn = state.usage.turns();
        let Some(stored) = &self.stored else {
            self.record.revisions.push((turn, state.revision.clone()));
            return Ok(Vec::new());
        };
        self.record =
            serde_json::from_slice(stored).map_err(|why| AgentError::Store(why.into()))?;
        // The later revisions are given up, since this run may take another course from here.
        (self.record.revisions).retain(|(_, revision)| *revision == state.revision);
        if self.record.revisions.is_empty() {
            return Err(AgentError::Stale);
        }
        let writes = self.record.writes.iter().filter(|write| write.0 == turn);
        Ok(writes.map(|write| write.1).collect())
    }

    /// Lets a new revision go on. The earlier ones still may, in case this one is never saved.
    pub(crate) async fn add_revision(
        &mut self,
        turn: u64,
        revision: &str,
    ) -> Result<(), AgentError> {
        self.record.revisions.push((turn, revision.to_owned()));
        self.swap().await
    }

    /// Records that a write starts. Only a revision that has its turn can go on after that.
    pub(crate) async fn start_write(
        &mut self,
        turn: u64,
        position: usize,
    ) -> Result<(), AgentError> {
        self.record.revisions.retain(|revision| revision.0 == turn);
        self.record.writes.retain(|write| write.0 == turn);
        self.record.writes.push((turn, position));
        self.swap().await
    }

    /// Lets only `revision` go on, so that no copy runs a finished turn again.
    pub(crate) async fn keep_only(&mut self, revision: &str) -> Result<(), AgentError> {
        self.record.revisions.retain(|kept| kept.1 == revision);
        self.swap().await
    }

    /// Gives up the lease if it is this run's. Should that fail, the lease still expires.
    pub(crate) async fn release(&self) {
        let _ = self.swap_lease(Some(self.holder.as_bytes()), None).await;
    }

    async fn swap(&mut self) -> Result<(), AgentError> {
        let new = serde_json::to_vec(&self.record).map_err(|why| AgentError::Store(why.into()))?;
        self.renew_lease().await?;
        let (old, ttl) = (self.stored.as_deref(), self.settings.claim_ttl);
        let swapped = self.store.compare_and_swap(&self.key, old, Some(&new), ttl);
        if !swapped.await.map_err(AgentError::Store)? {
            return Err(AgentError::Stale);
        }
        self.stored = Some(new);
        Ok(())
    }

    async fn renew_lease(&self) -> Result<(), AgentError> {
        let own = Some(self.holder.as_bytes());
        let held = self.swap_lease(own, own).await? || self.swap_lease(None, own).await?;
        held.then_some(()).ok_or(AgentError::Busy)
    }

    async fn swap_lease(&self, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, AgentError> {
        let key = format!("{}/lease", self.key);
        let swapped = self
            .store
            .compare_and_swap(&key, old, new, self.settings.lease);
        swapped.await.map_err(AgentError::Store)
    }
}
