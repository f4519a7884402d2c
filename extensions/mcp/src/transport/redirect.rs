//! Keeps the real stdout for the protocol: one `println!` or log line there would corrupt it.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};

use rustix::stdio::dup2_stdout;

/// While it lives, stdout goes to stderr, for C libraries and child processes too.
pub(super) struct StdoutRedirect {
    stdout: OwnedFd,
}

impl StdoutRedirect {
    /// Starts the redirect, and returns a handle to the real stdout with it.
    pub(super) fn start() -> io::Result<(Self, File)> {
        let stdout = io::stdout().as_fd().try_clone_to_owned()?;
        let protocol = File::from(stdout.try_clone()?);
        dup2_stdout(io::stderr())?;
        Ok((Self { stdout }, protocol))
    }
}

impl Drop for StdoutRedirect {
    fn drop(&mut self) {
        // An unfinished line is still in std's buffer, and belongs on stderr.
        let flushed = io::stdout().flush();
        let restored = dup2_stdout(&self.stdout).map_err(io::Error::from);
        if let Err(error) = flushed.and(restored) {
            tracing::warn!(%error, "stdout was not restored cleanly");
        }
    }
}
