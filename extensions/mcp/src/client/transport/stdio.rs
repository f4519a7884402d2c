//! Lines of JSON, to and from a child process.

use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{join, maybe_done};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tool_runtime::Cancel;
use tool_schema::text::escape_line;

use super::failure::Failure;
use super::process::{GRACE, Process};
use crate::client::error::{ClientError, ClientErrorKind};
use crate::client::router::{Outgoing, Router};
use crate::client::tail::Tail;

/// The most of one line of stderr that is held.
const STDERR_BYTES: usize = 16 << 10;

/// Starts the child, and gives the work of talking to it, which ends it after `stop`.
pub(super) fn start(
    command: &mut Command,
    router: Arc<Router>,
    unsent: mpsc::Receiver<Outgoing>,
    tail: Arc<Tail>,
    stop: Cancel,
) -> Result<impl Future<Output = ()> + use<>, ClientError> {
    let cannot_start = |command: &Command, why: &dyn std::fmt::Display| {
        // The arguments are left out, since they may hold a secret.
        let program = escape_line(&command.as_std().get_program().to_string_lossy());
        let message = match command.as_std().get_current_dir() {
            Some(folder) => format!("cannot start `{program}` in {folder:?}: {why}"),
            None => format!("cannot start `{program}`: {why}"),
        };
        ClientError::new(ClientErrorKind::InvalidSetting, message)
    };
    let mut process = Process::spawn(command).map_err(|why| cannot_start(command, &why))?;
    let child = &mut process.child;
    let (Some(stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(cannot_start(command, &"it has no standard streams"));
    };
    Ok(async move {
        let output_ended = Cancel::new();
        let messages = async {
            if let Err(too_large) = read_messages(stdout, &router, &tail).await {
                router.end(too_large);
            }
            output_ended.cancel();
        };
        let mut reading = pin!(maybe_done(join(
            messages,
            read_errors(stderr, &router, &tail)
        )));
        // Leaving this closes the child's input, and frees whatever was not written for the next process.
        tokio::select! {
            () = &mut reading => {}
            () = output_ended.cancelled() => {}
            _ = process.child.wait() => {}
            () = write(stdin, unsent) => {}
            () = stop.cancelled() => {}
        }
        // An answer or the cause of death may still be in a pipe.
        let _ = timeout(GRACE, join(reading, process.child.wait())).await;
        let how = match process.child.try_wait() {
            _ if stop.is_cancelled() => "was shut down".to_owned(),
            Ok(Some(status)) => format!("stopped ({status})"),
            _ => "closed its input or output".to_owned(),
        };
        let message = format!("the server {how}");
        router.end(ClientError::new(ClientErrorKind::Disconnected, message));
        process.stop().await;
    })
}

/// Waits until the message is written.
pub(super) async fn send(router: &Router, message: Value) -> Result<(), Failure> {
    let (written, was_written) = oneshot::channel();
    let written = Some(written);
    let queued = router.outgoing.send(Outgoing { message, written }).await;
    if queued.is_ok() && was_written.await.is_ok() {
        return Ok(());
    }
    let message = "the server has stopped";
    Err(Failure::Stale(ClientError::new(
        ClientErrorKind::Unavailable,
        message,
    )))
}

/// One task writes, since a caller that gave up in mid-line would corrupt the stream.
async fn write(mut stdin: ChildStdin, mut unsent: mpsc::Receiver<Outgoing>) {
    while let Some(Outgoing { message, written }) = unsent.recv().await {
        if written.as_ref().is_some_and(oneshot::Sender::is_closed) {
            continue;
        }
        let line = format!("{message}\n");
        let Ok(first) = stdin.write(line.as_bytes()).await else {
            return;
        };
        // It counts as sent from its first byte, so that no doubt leads to a second send.
        if let Some(written) = written {
            let _ = written.send(());
        }
        if stdin.write_all(&line.as_bytes()[first..]).await.is_err() {
            return;
        }
    }
}

async fn read_messages(
    stdout: ChildStdout,
    router: &Arc<Router>,
    tail: &Tail,
) -> Result<(), ClientError> {
    let (mut stdout, settings) = (BufReader::new(stdout), &router.settings);
    while let Some((line, is_whole)) = read_line(&mut stdout, settings.max_bytes).await {
        if !is_whole {
            return Err(ClientError::too_large(settings.max_bytes));
        }
        if !router.receive(&line, None) {
            tail.push("stdout, not JSON-RPC", &settings.secrets.redact(&line));
        }
        // Buffered lines cost no I/O, so a flood of them would never yield.
        tokio::task::coop::consume_budget().await;
    }
    Ok(())
}

async fn read_errors(stderr: ChildStderr, router: &Router, tail: &Tail) {
    let (mut stderr, mut is_start) = (BufReader::new(stderr), true);
    while let Some((line, is_whole)) = read_line(&mut stderr, STDERR_BYTES).await {
        if is_start {
            tail.push("stderr", &router.settings.secrets.redact(&line));
        }
        is_start = is_whole;
        tokio::task::coop::consume_budget().await;
    }
}

/// The next line, and whether it ended within `limit`.
async fn read_line(
    stream: &mut BufReader<impl AsyncRead + Unpin>,
    limit: usize,
) -> Option<(String, bool)> {
    let mut line = Vec::new();
    let mut stream = stream.take((limit as u64).saturating_add(1));
    let read = stream.read_until(b'\n', &mut line).await.ok()?;
    let is_whole = read <= limit || line.ends_with(b"\n");
    let line = String::from_utf8(line)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    (read > 0).then_some((line, is_whole))
}
