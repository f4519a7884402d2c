//! JSON-RPC with a child process. Tools stay raw JSON, since a typed client drops or refuses the
//! very faults that a review is for.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};

const MAX_LINE_BYTES: u64 = 64 << 20;
const TAIL_LINES: usize = 10;
/// How long a server has to exit once its input is closed.
const EXIT_GRACE: Duration = Duration::from_secs(1);

/// The server's `result`, or the message of its `error`.
pub(super) type Response = Result<Value, String>;

pub(super) struct Connection {
    child: Child,
    /// A thread writes, so that a server that does not read cannot outlast the timeout.
    outgoing: Option<Sender<Value>>,
    incoming: Receiver<Value>,
    tail: OutputTail,
    stderr: JoinHandle<()>,
    last_id: u64,
}

impl Connection {
    pub(super) fn open(command: &str) -> anyhow::Result<Self> {
        // On Windows a backslash is part of a path, not an escape.
        let escaped = if cfg!(windows) {
            command.replace('\\', "\\\\")
        } else {
            command.to_owned()
        };
        let words = shlex::split(&escaped).context("the --mcp command has an unclosed quote")?;
        let (program, arguments) = words.split_first().context("the --mcp command is empty")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start `{program}` (--mcp takes a program and its arguments, not a URL or shell syntax)"))?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            bail!("cannot connect to `{program}`");
        };

        let (outgoing, unsent) = mpsc::channel::<Value>();
        thread::spawn(move || {
            unsent
                .iter()
                .try_for_each(|message| stdin.write_all(format!("{message}\n").as_bytes()))
        });
        let tail = OutputTail::default();
        let (received, incoming) = mpsc::sync_channel(64);
        let stdout_tail = tail.clone();
        thread::spawn(move || {
            lines(stdout).try_for_each(|line| {
                match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
                    Ok(message @ Value::Object(_)) => received.send(message),
                    _ => {
                        stdout_tail.push("stdout, not JSON-RPC", &line);
                        Ok(())
                    }
                }
            })
        });
        let stderr_tail = tail.clone();
        let stderr =
            thread::spawn(move || lines(stderr).for_each(|line| stderr_tail.push("stderr", &line)));
        Ok(Self {
            child,
            outgoing: Some(outgoing),
            incoming,
            tail,
            stderr,
            last_id: 0,
        })
    }

    pub(super) fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        if let Some(outgoing) = &self.outgoing {
            // If the server has exited, waiting for its response reports that.
            let _ = outgoing.send(message);
        }
    }

    pub(super) fn request(
        &mut self,
        method: &str,
        params: Value,
        timeout: Duration,
    ) -> anyhow::Result<Response> {
        self.last_id += 1;
        let (id, start) = (self.last_id, Instant::now());
        self.send(json!({"id": id, "method": method, "params": params}));
        loop {
            let left = timeout
                .checked_sub(start.elapsed())
                .ok_or(RecvTimeoutError::Timeout);
            let mut message = match left.and_then(|left| self.incoming.recv_timeout(left)) {
                Ok(message) => message,
                Err(RecvTimeoutError::Disconnected) => return Err(self.exit_error(method)),
                Err(RecvTimeoutError::Timeout) => {
                    if method == "tools/call" {
                        self.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
                    }
                    bail!(
                        "the server did not answer `{method}` within {timeout:?}; if it is only slow, raise --mcp-timeout{}",
                        self.tail.quote()
                    )
                }
            };
            let error = &message["error"];
            match (message["method"].as_str(), &message["id"]) {
                (Some(_), Value::Null) => {}
                (Some("ping"), id) => self.send(json!({"id": id, "result": {}})),
                (Some(_), id) => self.send(
                    json!({"id": id, "error": {"code": -32601, "message": "Method not found"}}),
                ),
                (None, to) if !error.is_null() && (*to == id || to.is_null()) => {
                    let text = error["message"].as_str().map(str::to_owned);
                    return Ok(Err(text.unwrap_or_else(|| error.to_string())));
                }
                (None, to) if *to == id => return Ok(Ok(message["result"].take())),
                (None, _) => {}
            }
        }
    }

    /// Closes the server's input first, so that lines which are still on their way are not missed.
    pub(super) fn finish(&mut self) -> String {
        self.outgoing = None;
        wait_for(|| self.stderr.is_finished());
        self.tail.quote()
    }

    fn exit_error(&mut self, method: &str) -> anyhow::Error {
        wait_for(|| self.stderr.is_finished() && !matches!(self.child.try_wait(), Ok(None)));
        let how = match self.child.try_wait() {
            Ok(Some(status)) => format!("stopped ({status})"),
            _ => "closed its output".to_owned(),
        };
        anyhow!(
            "the server {how} before it answered `{method}`{}",
            self.tail.quote()
        )
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.outgoing = None;
        wait_for(|| !matches!(self.child.try_wait(), Ok(None)));
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_for(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < EXIT_GRACE {
        thread::sleep(Duration::from_millis(5));
    }
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = reader
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()?;
        (read > 0).then(|| String::from_utf8_lossy(&line).trim_end().to_owned())
    })
}

/// The last lines that a server wrote outside the protocol, which usually say why it failed.
#[derive(Clone, Default)]
struct OutputTail(Arc<Mutex<VecDeque<String>>>);

impl OutputTail {
    fn push(&self, stream: &str, line: &str) {
        if line.is_empty() {
            return;
        }
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() == TAIL_LINES {
            lines.pop_front();
        }
        lines.push_back(format!("\n  {stream}: {line:.300}"));
    }

    fn quote(&self) -> String {
        let lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lines.iter().map(String::as_str).collect()
    }
}
