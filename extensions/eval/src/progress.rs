use std::fmt;
use std::time::Duration;

use crate::text::short_line;
use crate::trial::Trial;

/// What a run is doing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A trial has ended.
    #[non_exhaustive]
    Finished {
        /// The trial.
        trial: &'a Trial,
        /// How many have ended, with this one.
        done: usize,
        /// How many the run has.
        total: usize,
        /// Whether it came from the traces, with no request.
        resumed: bool,
    },
    /// The endpoint is busy, and will be asked again.
    #[non_exhaustive]
    Waiting {
        /// Its HTTP status.
        status: u16,
        /// How long until then.
        wait: Duration,
    },
}

/// One line, safe for a terminal.
impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Finished {
                trial,
                done,
                total,
                resumed,
            } => {
                let verdict = trial.failure().unwrap_or("passed");
                let line = format!("[{done}/{total}] {} {}: {verdict}", trial.set, trial.case());
                let resumed = if resumed { " (resumed)" } else { "" };
                write!(f, "{}{resumed}", short_line(&line))
            }
            Self::Waiting { status, wait } => {
                write!(f, "HTTP {status}: asking again in {} s", wait.as_secs())
            }
        }
    }
}
