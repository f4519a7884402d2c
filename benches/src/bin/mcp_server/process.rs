//! A server in a process of its own, which ends when its stdin closes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;

pub(crate) struct Process {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) resident_bytes: usize,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
        let stdout = BufReader::new(child.stdout.take().context("no stdout")?);
        Ok(Self { child, stdout })
    }

    /// This program, as the server of that name.
    pub(crate) fn of(server: &str) -> Result<Self> {
        Self::start(Command::new(std::env::current_exe()?).args(["as", server]))
    }

    pub(crate) fn write_line(&mut self, line: String) -> Result<()> {
        let stdin = self.child.stdin.as_mut().context("no stdin")?;
        Ok(stdin.write_all((line + "\n").as_bytes())?)
    }

    pub(crate) fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(
            self.stdout.read_line(&mut line)? > 0,
            "the server has ended"
        );
        line.truncate(line.trim_end().len());
        Ok(line)
    }

    /// Asks a process that runs [`serve`].
    pub(crate) fn usage(&mut self) -> Result<Usage> {
        self.write_line(String::new())?;
        let (cpu, resident_bytes) = serde_json::from_str(&self.read_line()?)?;
        Ok(Usage {
            cpu,
            resident_bytes,
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        _ = self.child.wait();
    }
}

/// Runs an HTTP server, and answers each line on stdin with the process's usage.
pub(crate) fn serve(server: impl Future<Output = Result<()>> + Send + 'static) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    runtime.spawn(async {
        eprintln!("the server stopped: {:?}", server.await);
        std::process::exit(1);
    });
    for line in std::io::stdin().lines() {
        line?;
        let memory = memory_stats::memory_stats().context("no memory statistics")?;
        let usage = (ProcessTime::now().as_duration(), memory.physical_mem);
        println!("{}", serde_json::to_string(&usage)?);
    }
    Ok(())
}
