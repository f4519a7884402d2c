//! Idempotency. A write's record is claimed just before it runs, and only an error that means "nothing
//! happened" frees it.

use std::task::{Context, Waker};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tool_schema::json::Json;

use crate::catalog::RegisteredTool;
use crate::error::{ErrorKind, Stage, ToolError};
use crate::result::Body;
use crate::store::{ScopedStore, digest, now_ms, random_token};

/// How long an idempotency key is remembered for a tool that has no `once`.
const KEY_WINDOW: Duration = Duration::from_secs(24 * 60 * 60);
/// How long a run with no timeout counts as in progress. After that it may have crashed.
const DEFAULT_LEASE: Duration = Duration::from_secs(60);
/// Time for a run that timed out to write that down.
const GRACE: Duration = Duration::from_secs(2);
/// How much longer than a result an unsettled record is kept, since its run may still be going.
const UNFINISHED_MARGIN: Duration = Duration::from_secs(60 * 60);

/// The most bytes of a record, unless the tool's cap on results needs more.
const MAX_RECORD: usize = 256 << 10;

/// Part of the stored format.
#[derive(Serialize, Deserialize)]
struct Record {
    /// The hash of the arguments.
    arguments: String,
    state: State,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Running { attempt: String, overdue_at_ms: u64 },
    Done(Body),
    Unknown,
}

/// One write, with the store key that its repeats share.
pub(super) struct IdempotentCall<'a> {
    store: &'a ScopedStore<'a>,
    tool: &'a RegisteredTool,
    key: String,
    /// The hash of the canonical arguments.
    arguments: String,
    /// The same two as the first release made them, so that its records are still found.
    old_key: String,
    old_arguments: String,
    window: Duration,
}

pub(super) enum Claimed<'a> {
    Yes(Claim<'a>),
    AlreadyDone(Body),
}

/// Whether calls to this tool, with this idempotency key, are run only once.
pub(super) fn applies(tool: &RegisteredTool, key: Option<&str>) -> bool {
    tool.once.is_some() || (key.is_some() && !tool.read_only)
}

impl<'a> IdempotentCall<'a> {
    pub(super) fn new(
        store: &'a ScopedStore<'a>,
        tool: &'a RegisteredTool,
        arguments: &Json<'_>,
        key: Option<&str>,
    ) -> Self {
        // `fields` and `format` only shape the result, so they do not make it another write.
        let identity = tool
            .signature
            .identity(arguments, |key| tool.result.selection.owns(key));
        let [old_arguments, arguments] = identity.map(|text| digest(&[&text]));
        let key_for = |arguments| match key {
            Some(key) => store.key("key", &[&tool.name, key]),
            None => store.key("once", &[&tool.name, arguments]),
        };
        Self {
            store,
            tool,
            key: key_for(&arguments),
            old_key: key_for(&old_arguments),
            arguments,
            old_arguments,
            window: tool.once.unwrap_or(KEY_WINDOW),
        }
    }

    /// The result of an earlier run, or why there must not be another. It only reads.
    pub(super) async fn earlier_result(&self) -> Result<Option<Body>, ToolError> {
        let mut stored = self.store.get::<Record>(&self.key).await?;
        if stored.is_none() && self.old_key != self.key {
            stored = self.store.get(&self.old_key).await?;
        }
        let Some(stored) = stored else {
            return Ok(None);
        };
        let name = self.tool.declaration.name();
        match stored.record.state {
            _ if ![&self.arguments, &self.old_arguments].contains(&&stored.record.arguments) => {
                let message = format!(
                    "{name} was not run: this request was already made with other arguments."
                );
                Err(ToolError::conflict(message)
                    .with_hint("Send the first arguments again, or tell the user.")
                    .at(Stage::NotRun))
            }
            State::Done(body) => Ok(Some(body)),
            State::Running { overdue_at_ms, .. } if now_ms(Duration::ZERO) < overdue_at_ms => {
                Err(self.in_progress())
            }
            State::Running { .. } | State::Unknown => {
                let message = format!(
                    "{name} was not run again: the same call was made before, and how it ended is not known."
                );
                Err(ToolError::new(ErrorKind::Unknown, message).with_code("outcome_unknown"))
            }
        }
    }

    fn in_progress(&self) -> ToolError {
        let message = format!(
            "The same call to {} is still running, so it was not started again.",
            self.tool.declaration.name()
        );
        ToolError::new(ErrorKind::InProgress, message).at(Stage::NotRun)
    }

    pub(super) async fn claim(&'a self) -> Result<Claimed<'a>, ToolError> {
        let lease = self
            .tool
            .timeout
            .map_or(DEFAULT_LEASE, |timeout| timeout.saturating_add(GRACE));
        let bytes = self.encode(State::Running {
            attempt: random_token()?,
            overdue_at_ms: now_ms(lease),
        })?;
        // The claim is made before the swap, which can take effect even if it fails or is dropped.
        let mut claim = Claim {
            call: self,
            bytes,
            if_dropped: Some(None),
        };
        match self
            .store
            .swap(&self.key, None, Some(&claim.bytes), self.unfinished_ttl())
            .await
        {
            Ok(true) => {
                claim.if_dropped = Some(Some(State::Unknown));
                Ok(Claimed::Yes(claim))
            }
            Ok(false) => {
                claim.if_dropped = None;
                self.earlier_result()
                    .await?
                    .map(Claimed::AlreadyDone)
                    .ok_or_else(|| self.in_progress())
            }
            Err(error) => {
                claim.end(None).await;
                Err(error)
            }
        }
    }

    fn encode(&self, state: State) -> Result<Vec<u8>, ToolError> {
        let arguments = self.arguments.clone();
        let record = ScopedStore::encode(&Record { arguments, state })?;
        if record.len() <= MAX_RECORD.max(self.tool.result.cap.saturating_mul(8)) {
            return Ok(record);
        }
        // Cutting the result instead could split a secret before an `after` hook has redacted it.
        let note = "It worked, but its result was too large to be kept.";
        self.encode(State::Done(Body::Opaque(note.into())))
    }

    fn unfinished_ttl(&self) -> Duration {
        self.window
            .saturating_add(self.tool.timeout.unwrap_or_default())
            .saturating_add(UNFINISHED_MARGIN)
    }

    /// A failure here is logged and leaves the claim in place, so the write is still not repeated.
    async fn write(&self, claim: &[u8], state: Option<State>) {
        let ttl = if matches!(state, Some(State::Done(_))) {
            self.window
        } else {
            self.unfinished_ttl()
        };
        if let Ok(new) = state.map(|state| self.encode(state)).transpose() {
            let _ = self
                .store
                .swap(&self.key, Some(claim), new.as_deref(), ttl)
                .await;
        }
    }
}

/// The right to run the write.
pub(super) struct Claim<'a> {
    call: &'a IdempotentCall<'a>,
    bytes: Vec<u8>,
    /// What to write if the call is dropped now. The inner `None` removes the record, and the outer
    /// one leaves it alone.
    if_dropped: Option<Option<State>>,
}

impl Claim<'_> {
    pub(super) async fn complete(self, result: &Result<Body, ToolError>) {
        let state = match result {
            Ok(body) => Some(State::Done(body.clone())),
            Err(error)
                if error.0.stage == Stage::NotRun || error.kind().means_nothing_happened() =>
            {
                None
            }
            Err(_) => Some(State::Unknown),
        };
        self.end(state).await;
    }

    async fn end(mut self, state: Option<State>) {
        self.if_dropped = None;
        self.call.write(&self.bytes, state).await;
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        // A destructor cannot wait, but one poll is enough for a store in memory. With any other,
        // the claim may stay until it is overdue, and then reads as unknown.
        if let Some(state) = self.if_dropped.take() {
            let _ = std::pin::pin!(self.call.write(&self.bytes, state))
                .poll(&mut Context::from_waker(Waker::noop()));
        }
    }
}
