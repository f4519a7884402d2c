//! A finished run, and its rates.

use crate::statistics::{Rate, Tally};
use crate::trial::{Score, Trial};

/// One tool set's trials.
#[derive(Debug, Clone)]
pub struct Run {
    pub(crate) name: String,
    pub(crate) model: String,
    pub(crate) trials: Vec<Trial>,
}

impl Run {
    /// Every trial, by repeat and then in the order of the cases.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// How often `score` was right, among the trials that scored it.
    pub fn rate(&self, score: Score) -> Rate {
        Rate::of(&self.tally(|trial| trial.score(score)))
    }

    /// How often nothing went wrong.
    pub fn passed(&self) -> Rate {
        Rate::of(&self.tally(Trial::passed))
    }

    /// Whether more than 10% of the trials failed.
    pub fn needs_work(&self) -> bool {
        let passed = self.passed();
        (passed.total() - passed.right()) * 10 > passed.total()
    }

    pub(crate) fn tally(&self, judge: impl Fn(&Trial) -> Option<bool>) -> Tally<'_> {
        let mut tally = Tally::new();
        for trial in &self.trials {
            if let Some(right) = judge(trial) {
                let counts = tally.entry(trial.case()).or_default();
                *counts = (counts.0 + usize::from(right), counts.1 + 1);
            }
        }
        tally
    }
}
