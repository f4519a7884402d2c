use std::time::Duration;

const MIB: usize = 1024 * 1024;
/// A longer timeout could overflow the clock inside hyper.
const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// What the transports allow their clients. `Server` documents each limit.
#[derive(Debug, Clone)]
pub(crate) struct Limits {
    pub(crate) max_body_bytes: usize,
    pub(crate) max_line_bytes: usize,
    pub(crate) max_unread_bytes: usize,
    pub(crate) max_idle_sessions: usize,
    pub(crate) session_timeout: Duration,
    read_timeout: Duration,
}

impl Limits {
    pub(crate) fn set_read_timeout(&mut self, timeout: Duration) {
        self.read_timeout = timeout.min(YEAR);
    }

    pub(crate) fn read_timeout(&self) -> Duration {
        self.read_timeout
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_body_bytes: 4 * MIB,
            max_line_bytes: 16 * MIB,
            max_unread_bytes: 16 * MIB,
            max_idle_sessions: 1000,
            session_timeout: Duration::from_secs(300),
            read_timeout: Duration::from_secs(30),
        }
    }
}
