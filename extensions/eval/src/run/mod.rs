//! Runs every case, one request at a time.

mod case;
mod scores;
mod task;
mod traces;
mod turn;

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde_json::json;

use crate::cases::Cases;
use crate::error::Error;
use crate::model::Endpoint;
use crate::play::Player;
use crate::progress::Progress;
use crate::runtime;
use crate::task::Task;
use crate::tool_set::ToolSet;
use crate::trial::{self, Subject, Trial};
use case::CaseRunner;
pub use scores::Run;
use traces::TraceFile;

/// Measures tool sets on one model. It blocks, and sends one request at a time.
///
/// ```no_run
/// use tool_eval::{Cases, Endpoint, Eval, Report, ToolSet};
/// # fn example(registry: tool_runtime::Registry) -> Result<(), Box<dyn std::error::Error>> {
///
/// let cases: Cases = std::fs::read_to_string("cases.toml")?.parse()?;
/// let eval = Eval::new(Endpoint::openai(&std::env::var("MODEL_URL")?, "model-name"))
///     .traces("cases.traces.jsonl")
///     .progress(|progress| eprintln!("{progress}"));
///
/// let run = eval.run(&ToolSet::new("shop", &registry, &()), &cases)?;
/// assert!(!run.needs_work(), "{}", Report::new([&run]));
/// # Ok(()) }
/// ```
pub struct Eval<'a> {
    pub(crate) endpoint: Endpoint,
    pub(crate) progress: Box<dyn Fn(Progress<'_>) + Send + Sync + 'a>,
    repeats: NonZeroU32,
    traces: Option<PathBuf>,
}

impl<'a> Eval<'a> {
    /// Runs each case once, and keeps no file.
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            progress: Box::new(|_| {}),
            repeats: NonZeroU32::MIN,
            traces: None,
        }
    }

    /// Runs each case this many times.
    #[must_use]
    pub fn repeats(mut self, repeats: NonZeroU32) -> Self {
        self.repeats = repeats;
        self
    }

    /// Adds each trial to this file as it ends, and resumes from those that are there. A trial is
    /// reused only if the model, its settings, the set's name, the declarations and the case are the same.
    #[must_use]
    pub fn traces(mut self, file: impl Into<PathBuf>) -> Self {
        self.traces = Some(file.into());
        self
    }

    /// Calls `report` after each trial, and before each wait.
    #[must_use]
    pub fn progress(mut self, report: impl Fn(Progress<'_>) + Send + Sync + 'a) -> Self {
        self.progress = Box::new(report);
        self
    }

    /// Runs `cases` with `tools`, after [`Cases::check`]. [`Eval`] has an example.
    ///
    /// It blocks, but can be called inside a tokio test. The tools see the caller's runtime if that is
    /// multi-threaded, and otherwise one of this crate's.
    ///
    /// # Errors
    /// If the cases do not fit the tools, or the endpoint, the runner or the traces fail. The trials
    /// that ended are in the traces.
    pub fn run(&self, tools: &ToolSet<'_>, cases: &Cases) -> Result<Run, Error> {
        cases.check(tools)?;
        let wire = self
            .endpoint
            .wire(&tools.declarations)
            .map_err(Error::tools)?;
        let mut trace_file = self.traces.as_deref().map(TraceFile::open).transpose()?;
        let (settings, system) = (self.endpoint.settings(), cases.system.as_deref());
        let shared = (
            settings,
            system,
            &tools.name,
            &tools.declarations,
            tools.mode(),
        );
        let shared = traces::fingerprint(&shared);

        let subjects: Vec<_> = (cases.list.iter().cloned().map(Subject::Case))
            .chain(cases.tasks.iter().cloned().map(Subject::Task))
            .collect();
        let total = subjects.len().saturating_mul(self.repeats.get() as usize);
        let mut trials = Vec::new();
        for repeat in 1..=self.repeats.get() {
            for subject in &subjects {
                let fingerprint = match subject {
                    Subject::Case(case) => traces::fingerprint(&(&shared, case, repeat)),
                    Subject::Task(task) => {
                        let fixture = (tools.has_fixture, tools.checks_state);
                        traces::fingerprint(&(&shared, task, repeat, fixture))
                    }
                };
                let stored = trace_file.as_mut().and_then(|file| file.take(&fingerprint));
                let resumed = stored.is_some();
                let trial = if let Some(trial) = stored {
                    trial
                } else {
                    let blank = Trial {
                        version: trial::VERSION,
                        fingerprint,
                        set: tools.name.clone(),
                        model: self.endpoint.model.clone(),
                        subject: subject.clone(),
                        repeat,
                        scores: BTreeMap::new(),
                        failure: None,
                        turns: Vec::new(),
                        usage: None,
                        wrong_writes: Vec::new(),
                    };
                    let trial = match subject {
                        Subject::Case(case) => CaseRunner {
                            endpoint: &self.endpoint,
                            progress: &*self.progress,
                            tools,
                            wire: &wire,
                            system,
                            case,
                            messages: vec![wire.user(&case.request)],
                            trial: blank,
                        }
                        .run()?,
                        Subject::Task(task) => self.play(blank, task, tools, system)?,
                    };
                    let trial = self.redacted(&trial)?;
                    trace_file
                        .iter_mut()
                        .try_for_each(|file| file.add(&trial))?;
                    trial
                };
                (self.progress)(Progress::Finished {
                    trial: &trial,
                    done: trials.len() + 1,
                    total,
                    resumed,
                });
                trials.push(trial);
            }
        }
        Ok(Run {
            name: tools.name.clone(),
            model: self.endpoint.model.clone(),
            trials,
        })
    }

    fn play(
        &self,
        blank: Trial,
        task: &Task,
        tools: &ToolSet<'_>,
        system: Option<&str>,
    ) -> Result<Trial, Error> {
        let player = Player {
            task,
            set: &tools.name,
            writes: tools.writes,
            system,
            format: self.endpoint.format(),
            calling: self.endpoint.calling,
            send: &|request| self.endpoint.send(request, &*self.progress),
        };
        let stage = tools.stage()?;
        let played = runtime::on_thread(&runtime::for_tools()?, || stage(&player))?;
        task::judge(blank, task, &played, &self.endpoint)
    }

    /// An endpoint or a tool may echo the key anywhere.
    fn redacted(&self, trial: &Trial) -> Result<Trial, Error> {
        let mut trace = json!(trial);
        self.endpoint.redact_json(&mut trace);
        serde_json::from_value(trace)
            .map_err(|_| Error::endpoint("its key is a word of the trace format"))
    }
}

impl fmt::Debug for Eval<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Eval").field("endpoint", &self.endpoint))
            .field("repeats", &self.repeats)
            .field("traces", &self.traces)
            .finish_non_exhaustive()
    }
}
