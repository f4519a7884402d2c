//! Reads and writes lines on threads of their own. On tokio's blocking pool, a read or a write that
//! never ends would keep the runtime, and so the process, from exiting.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;

use tokio::sync::{mpsc, oneshot, watch};

/// How much is kept of the end of a line that is too long.
const END_BYTES: usize = 1024;

pub(super) enum Line {
    Whole(Vec<u8>),
    TooLong { start: Vec<u8>, end: Vec<u8> },
}

/// The lines of `input`, until it ends. It is read no faster than they are taken.
pub(super) fn read(
    input: impl Read + Send + 'static,
    limit: usize,
) -> io::Result<mpsc::Receiver<Line>> {
    let (sender, lines) = mpsc::channel(1);
    let mut input = BufReader::new(input);
    let thread = thread::Builder::new().name("mcp-stdin".into());
    thread.spawn(move || {
        let failed = |error: &io::Error| tracing::error!(%error, "stdin failed");
        while let Ok(Some(line)) = read_line(&mut input, limit).inspect_err(failed)
            && sender.blocking_send(line).is_ok()
        {}
    })?;
    Ok(lines)
}

fn read_line(input: &mut impl BufRead, limit: usize) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    if read_up_to(input, limit.saturating_add(1), &mut line)? {
        return Ok((!line.is_empty()).then_some(Line::Whole(line)));
    }
    let mut end = line[line.len().saturating_sub(END_BYTES)..].to_vec();
    while !read_up_to(input, 64 * END_BYTES, &mut end)? {
        end.drain(..end.len() - END_BYTES);
    }
    Ok(Some(Line::TooLong { start: line, end }))
}

/// Appends at most `bytes` of a line, and tells whether it has ended.
fn read_up_to(input: &mut impl BufRead, bytes: usize, line: &mut Vec<u8>) -> io::Result<bool> {
    let read = input.take(bytes as u64).read_until(b'\n', line)?;
    Ok(read < bytes || line.ends_with(b"\n"))
}

/// Writes whole lines in order, and counts the bytes that wait.
#[derive(Clone)]
pub(super) struct Writer {
    queue: mpsc::UnboundedSender<(Vec<u8>, oneshot::Sender<io::Result<()>>)>,
    unread: watch::Sender<usize>,
}

impl Writer {
    /// Calls `failed` for each line that cannot be written.
    pub(super) fn start(
        mut output: impl Write + Send + 'static,
        failed: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        let (queue, mut lines) = mpsc::unbounded_channel();
        let unread = watch::Sender::new(0);
        let writer = Self {
            queue,
            unread: unread.clone(),
        };
        let thread = thread::Builder::new().name("mcp-stdout".into());
        thread.spawn(move || {
            while let Some((line, done)) = lines.blocking_recv() {
                let written = output.write_all(&line).and_then(|()| output.flush());
                unread.send_modify(|unread| *unread -= line.len());
                _ = done.send(written.inspect_err(|_| failed()));
            }
        })?;
        Ok(writer)
    }

    /// Queues the line at once. The receiver only tells when it has been written.
    pub(super) fn write(&self, mut line: Vec<u8>) -> oneshot::Receiver<io::Result<()>> {
        line.push(b'\n');
        self.unread.send_modify(|unread| *unread += line.len());
        let (done, written) = oneshot::channel();
        _ = self.queue.send((line, done));
        written
    }

    /// Ends when no more than `bytes` wait to be written.
    pub(super) async fn down_to(&self, bytes: usize) {
        let mut unread = self.unread.subscribe();
        _ = unread.wait_for(|unread| *unread <= bytes).await;
    }
}
