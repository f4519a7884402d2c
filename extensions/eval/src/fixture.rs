//! A fresh application for each trial of a task.

use std::fmt;

use tool_runtime::Registry;

use crate::error::{BoxError, Error};
use crate::play::{Played, Player};
use crate::task::Task;

type Setup<'a, C> = dyn Fn(&Task) -> Result<(Registry<C>, C), BoxError> + Send + Sync + 'a;
type Check<'a, C> = dyn Fn(&Task, &C) -> Result<(), String> + Send + Sync + 'a;

/// Sets up the application anew for each trial of a task, and checks its final state. Give it to
/// [`ToolSet::fixture`](crate::ToolSet::fixture).
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering};
/// use tool_eval::{Fixture, ToolSet};
/// use tool_runtime::{Registry, tool, tools};
///
/// /// Turn the light on.
/// #[tool(writes)]
/// fn turn_on(#[context] light: &AtomicBool) {
///     light.store(true, Ordering::Relaxed);
/// }
///
/// let build = || Registry::new(tools![turn_on]);
/// let fixture = Fixture::new(async |_task| Ok((build()?, AtomicBool::new(false))))
///     .check(async |_task, light: &AtomicBool| match light.load(Ordering::Relaxed) {
///         true => Ok(()),
///         false => Err("the light is off".to_owned()),
///     });
/// let tools = ToolSet::declared("home", build()?.declarations())
///     .fixture(fixture)
///     .run_writes(true);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Fixture<'a, C> {
    setup: Box<Setup<'a, C>>,
    pub(crate) check: Option<Box<Check<'a, C>>>,
}

impl<'a, C: Sync + 'static> Fixture<'a, C> {
    /// `setup` gives the registry as well as the context, since a registry remembers its `once`
    /// writes. An `Err` ends the whole run.
    pub fn new(
        setup: impl AsyncFn(&Task) -> Result<(Registry<C>, C), BoxError> + Send + Sync + 'a,
    ) -> Self {
        Self {
            setup: Box::new(move |task| pollster::block_on(setup(task))),
            check: None,
        }
    }

    /// Judges the context when a task has ended, however it ended. An `Err` fails the trial, and
    /// says why.
    #[must_use]
    pub fn check(
        mut self,
        check: impl AsyncFn(&Task, &C) -> Result<(), String> + Send + Sync + 'a,
    ) -> Self {
        self.check = Some(Box::new(move |task, context| {
            pollster::block_on(check(task, context))
        }));
        self
    }

    pub(crate) fn play(&self, player: &Player<'_>) -> Result<Played, Error> {
        let task = player.task;
        let (registry, context) = (self.setup)(task).map_err(|cause| {
            Error::tools(format!("task {:?} cannot be set up: {cause}", task.id))
        })?;
        let mut played = player.play(&registry, &context)?;
        played.state = self.check.as_ref().map(|check| check(task, &context));
        Ok(played)
    }
}

impl<C> fmt::Debug for Fixture<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fixture").finish_non_exhaustive()
    }
}
