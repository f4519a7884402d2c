//! Ends a wait when the host cancels the call, or when its time is up.

use std::time::Duration;

use crate::call::{CallOptions, wait_cancelled};
use crate::error::{ErrorKind, Stage, ToolError};
use crate::future::race;
use crate::platform::{Instant, sleep};

/// Why a wait was ended.
pub(super) enum Interruption {
    Cancelled,
    TimedOut(Duration),
}

impl Interruption {
    /// The error of a call whose function had been entered.
    pub(super) fn while_running(self, tool: &str) -> ToolError {
        match self {
            Self::Cancelled => ToolError::new(
                ErrorKind::Cancelled,
                format!("{tool} was cancelled while it ran."),
            ),
            Self::TimedOut(time) => {
                ToolError::timeout(format!("{tool} gave no answer within {}.", in_words(time)))
            }
        }
    }

    /// The error of a call that was still waiting for `what`.
    pub(super) fn before_running(self, tool: &str, what: &str) -> ToolError {
        let error = match self {
            Self::Cancelled => return cancelled(tool),
            Self::TimedOut(time) => ToolError::timeout(format!(
                "{tool} was not run: it waited {} for {what}.",
                in_words(time)
            )),
        };
        error.at(Stage::NotRun)
    }
}

pub(super) fn cancelled(tool: &str) -> ToolError {
    let message = format!("{tool} was cancelled before it ran.");
    ToolError::new(ErrorKind::Cancelled, message).at(Stage::NotRun)
}

/// Runs `work` unless it is interrupted. Work that is ready at once starts no timer.
pub(super) async fn unless<T>(
    interrupted: impl Future<Output = Interruption>,
    work: impl Future<Output = T>,
) -> Result<T, Interruption> {
    race(async { Ok(work.await) }, async { Err(interrupted.await) }).await
}

/// Waits until `grace` after the host's cancel, or for the deadline that a timeout has set.
pub(super) async fn interruption(
    options: &CallOptions,
    grace: Option<Duration>,
    timeout: Option<(Duration, Instant)>,
) -> Interruption {
    let cancelled = async {
        wait_cancelled(options.cancel.as_ref()).await;
        if let Some(grace) = grace {
            sleep(grace).await;
        }
        Interruption::Cancelled
    };
    let timed_out = async {
        let Some((timeout, deadline)) = timeout else {
            return std::future::pending().await;
        };
        sleep(deadline.saturating_duration_since(Instant::now())).await;
        Interruption::TimedOut(timeout)
    };
    race(cancelled, timed_out).await
}

fn in_words(time: Duration) -> String {
    if time.subsec_nanos() == 0 {
        format!("{} s", time.as_secs())
    } else {
        format!("{} ms", time.as_millis())
    }
}
