//! The thread that owns the connection, so that no executor waits for a lock or for the disk.

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use futures_channel::oneshot;
use futures_timer::Delay;
use futures_util::future::{Either, select};
use tool_runtime::store::StoreError;

use crate::database::Database;

const STOPPED: &str = "the store's thread has stopped";
const TIMED_OUT: &str = "the database did not answer in time; another connection may hold its lock";

type Job = Box<dyn FnOnce(&mut Database) + Send>;

#[derive(Clone)]
pub(crate) struct Worker {
    jobs: mpsc::Sender<Job>,
    timeout: Duration,
}

impl Worker {
    pub(crate) async fn start(path: PathBuf, timeout: Duration) -> Result<Self, StoreError> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (reply, opened) = oneshot::channel();
        thread::Builder::new()
            .name("tool-sqlite".to_owned())
            .spawn(move || match Database::open(&path, timeout) {
                Ok(mut database) => {
                    let _ = reply.send(Ok(()));
                    for job in queue {
                        job(&mut database);
                    }
                }
                Err(error) => drop(reply.send(Err(error))),
            })?;
        receive(opened, timeout).await?;
        Ok(Self { jobs, timeout })
    }

    /// Jobs run in order, so the release of a claim never overtakes the claim.
    ///
    /// A job runs even if its future is dropped after one poll, which is how the runtime records
    /// that a call was abandoned.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let deadline = Instant::now() + self.timeout;
        let (reply, answer) = oneshot::channel();
        let job = move |database: &mut Database| {
            // Time in the queue counts, or a locked file would cost each waiting job a whole timeout.
            let result = match deadline.checked_duration_since(Instant::now()) {
                Some(left) => database
                    .set_busy_timeout(left)
                    .and_then(|()| work(database)),
                None => Err(TIMED_OUT.into()),
            };
            let _ = reply.send(result);
        };
        self.jobs.send(Box::new(job)).map_err(|_| STOPPED)?;
        receive(answer, self.timeout).await
    }
}

/// SQLite's own timeout covers only locks, and a disk can hang too.
async fn receive<T>(
    answer: oneshot::Receiver<Result<T, StoreError>>,
    timeout: Duration,
) -> Result<T, StoreError> {
    match select(answer, Delay::new(timeout)).await {
        Either::Left((answer, _)) => answer.map_err(|_| STOPPED)?,
        Either::Right(_) => Err(TIMED_OUT.into()),
    }
}
