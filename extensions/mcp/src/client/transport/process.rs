//! A child process that ends with its client, along with whatever it started.

use std::ffi::OsString;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, Command};
use tokio::time::timeout;

/// How long a server has to exit once its input is closed, and again once it is asked to.
pub(super) const GRACE: Duration = Duration::from_secs(1);

/// What a program needs to be found and to run. None of it is a secret.
const INHERITED: &[&str] = if cfg!(windows) {
    &[
        "APPDATA",
        "COMSPEC",
        "HOMEDRIVE",
        "HOMEPATH",
        "LOCALAPPDATA",
        "PATH",
        "PATHEXT",
        "PROCESSOR_ARCHITECTURE",
        "PROGRAMFILES",
        "SYSTEMDRIVE",
        "SYSTEMROOT",
        "TEMP",
        "USERNAME",
        "USERPROFILE",
    ]
} else {
    &[
        "HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER",
    ]
};

/// Leaves `command` with what was set on it, and the few variables that any program needs.
pub(super) fn limit_environment(command: &mut Command) {
    let given = command.as_std().get_envs();
    let given: Vec<(OsString, Option<OsString>)> = given
        .map(|(name, value)| (name.into(), value.map(Into::into)))
        .collect();
    let inherited = INHERITED
        .iter()
        .map(|name| (name.into(), std::env::var_os(name)));
    command.env_clear();
    for (name, value) in inherited.chain(given) {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
}

pub(super) struct Process {
    pub(super) child: Child,
    #[cfg(unix)]
    group: Option<Group>,
}

impl Process {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        // A launcher such as `npx` runs the server as a child of its own.
        #[cfg(unix)]
        command.process_group(0);
        let child = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            group: Group::led_by(&child),
            child,
        })
    }

    /// Ends a child that has had its time to exit.
    pub(super) async fn stop(mut self) {
        #[cfg(unix)]
        if let Some(group) = &self.group {
            group.signal(rustix::process::Signal::TERM);
            let _ = timeout(GRACE, self.child.wait()).await;
        }
        let _ = self.child.kill().await;
    }
}

/// A process group, which is killed when this is dropped.
#[cfg(unix)]
struct Group {
    id: rustix::process::Pid,
    /// A shell in the group. It ends the group if this program dies with no chance to clean up,
    /// which closes the shell's input. While it lives, no other group can get the same id.
    _watchdog: Child,
}

#[cfg(unix)]
impl Group {
    const WATCHDOG: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 1; kill -s KILL 0";

    /// On a system with no shell, only the child itself is killed.
    fn led_by(child: &Child) -> Option<Self> {
        let id = i32::try_from(child.id()?).ok()?;
        let mut shell = Command::new("/bin/sh");
        limit_environment(&mut shell);
        shell
            .args(["-c", Self::WATCHDOG])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(id);
        Some(Self {
            id: rustix::process::Pid::from_raw(id)?,
            _watchdog: shell.spawn().ok()?,
        })
    }

    fn signal(&self, signal: rustix::process::Signal) {
        // It fails only if the group is empty already.
        let _ = rustix::process::kill_process_group(self.id, signal);
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        self.signal(rustix::process::Signal::KILL);
    }
}
