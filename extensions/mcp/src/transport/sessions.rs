//! Who opened each of rmcp's HTTP sessions, and which of them are idle.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::session::{SessionId, SessionManager};

use super::limits::Limits;

pub(super) struct Sessions {
    pub(super) manager: Arc<LocalSessionManager>,
    /// One that rmcp has timed out stays here until it is evicted, which it is first in line for.
    known: Mutex<HashMap<SessionId, Session>>,
    max_idle: usize,
}

struct Session {
    /// The subject of the bearer token that opened it.
    owner: Option<String>,
    open_requests: usize,
    last_used: Instant,
}

impl Sessions {
    pub(super) fn new(limits: &Limits) -> Self {
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = Some(limits.session_timeout);
        Self {
            manager: Arc::new(manager),
            known: Mutex::default(),
            max_idle: limits.max_idle_sessions,
        }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<SessionId, Session>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a new session, and makes room for it by closing those that have been idle longest.
    pub(super) fn add(&self, id: SessionId, owner: Option<String>) {
        let mut known = self.known();
        let mut idle: Vec<_> = (known.iter())
            .filter(|(_, session)| session.open_requests == 0)
            .map(|(id, session)| (session.last_used, id.clone()))
            .collect();
        let excess = (idle.len() + 1).saturating_sub(self.max_idle);
        if excess < idle.len() {
            idle.select_nth_unstable(excess);
        }
        for (_, id) in idle.into_iter().take(excess) {
            known.remove(&id);
            let manager = Arc::clone(&self.manager);
            tokio::spawn(async move { manager.close_session(&id).await });
        }
        let session = Session {
            owner,
            open_requests: 0,
            last_used: Instant::now(),
        };
        known.insert(id, session);
    }

    pub(super) fn remove(&self, id: &str) {
        self.known().remove(id);
    }

    /// Keeps a session from being idle. Gives `None` if `subject` has none with this id.
    pub(super) fn enter(self: &Arc<Self>, id: &str, subject: Option<&str>) -> Option<InUse> {
        let mut known = self.known();
        let session = known.get_mut(id);
        let session = session.filter(|session| session.owner.as_deref() == subject)?;
        session.open_requests += 1;
        Some(InUse {
            sessions: Arc::clone(self),
            id: id.into(),
        })
    }
}

/// One open request or stream of a session.
pub(super) struct InUse {
    sessions: Arc<Sessions>,
    pub(super) id: SessionId,
}

impl Drop for InUse {
    fn drop(&mut self) {
        if let Some(session) = self.sessions.known().get_mut(&self.id) {
            session.open_requests -= 1;
            session.last_used = Instant::now();
        }
    }
}
