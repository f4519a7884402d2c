//! Plays every case, one request at a time.

mod journal;
mod play;
mod progress;
mod scores;
mod trial;

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde_json::json;
use tool_providers::Wire;

use crate::{Cases, Endpoint, Error, ToolSet};
use journal::Journal;
use play::Play;
pub use progress::Progress;
pub use scores::Run;
pub use trial::{Score, Trial};

/// Measures tool sets on one model. It blocks, and sends one request at a time.
pub struct Eval<'a> {
    pub(crate) endpoint: Endpoint,
    pub(crate) progress: Box<dyn Fn(Progress<'_>) + Send + Sync + 'a>,
    repeats: NonZeroU32,
    traces: Option<PathBuf>,
}

impl<'a> Eval<'a> {
    /// Plays each case once, and keeps no file.
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            progress: Box::new(|_| {}),
            repeats: NonZeroU32::MIN,
            traces: None,
        }
    }

    /// Plays each case this many times.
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

    /// Calls `tell` after each trial, and before each wait.
    #[must_use]
    pub fn progress(mut self, tell: impl Fn(Progress<'_>) + Send + Sync + 'a) -> Self {
        self.progress = Box::new(tell);
        self
    }

    /// Plays `cases` with `tools`.
    ///
    /// # Errors
    /// If the cases do not fit the tools, or the endpoint, the runner or the traces fail. The trials
    /// that ended are in the traces.
    pub fn run(&self, tools: &ToolSet<'_>, cases: &Cases) -> Result<Run, Error> {
        cases.check(tools)?;
        let wire = Wire::new(self.endpoint.format(), &tools.declarations).map_err(Error::tools)?;
        let mut journal = self.traces.as_deref().map(Journal::open).transpose()?;
        let (settings, system) = (self.endpoint.settings(), cases.system.as_deref());
        let setting = (
            settings,
            system,
            &tools.name,
            &tools.declarations,
            tools.mode(),
        );
        let setting = journal::fingerprint(&setting);

        let total = cases.list.len().saturating_mul(self.repeats.get() as usize);
        let mut trials = Vec::new();
        for repeat in 1..=self.repeats.get() {
            for case in &cases.list {
                let fingerprint = journal::fingerprint(&(&setting, case, repeat));
                let kept = journal.as_mut().and_then(|file| file.take(&fingerprint));
                let resumed = kept.is_some();
                let trial = if let Some(trial) = kept {
                    trial
                } else {
                    let blank = Trial {
                        version: trial::VERSION,
                        fingerprint,
                        set: tools.name.clone(),
                        model: self.endpoint.model.clone(),
                        case: case.clone(),
                        repeat,
                        scores: BTreeMap::new(),
                        failure: None,
                        turns: Vec::new(),
                    };
                    let trial = Play::new(self, tools, &wire, system, blank).finish()?;
                    let trial = self.without_key(&trial)?;
                    journal.iter_mut().try_for_each(|file| file.add(&trial))?;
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

    /// An endpoint or a tool may echo the key anywhere.
    fn without_key(&self, trial: &Trial) -> Result<Trial, Error> {
        let mut trace = json!(trial);
        self.endpoint.hide_key_in(&mut trace);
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
