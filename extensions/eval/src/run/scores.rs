//! A finished run, and its rates.

use crate::statistics::{Rate, Tally};
use crate::trial::{Score, Trial};

/// One tool set's trials.
///
/// ```
/// use tool_eval::{Run, Score};
///
/// fn summarize(run: &Run) {
///     println!("passed: {}", run.passed());
///     println!("right tool: {}", run.rate(Score::Tool));
///     for trial in run.trials() {
///         if let Some(why) = trial.failure() {
///             println!("{}: {why}", trial.case());
///         }
///     }
/// }
/// ```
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
        Rate::of(&self.tally(Some(score)))
    }

    /// How often nothing went wrong.
    pub fn passed(&self) -> Rate {
        Rate::of(&self.tally(None))
    }

    /// How many of the cases and tasks passed in every one of their repeats.
    pub fn every_repeat(&self) -> Rate {
        Rate::of(&self.tally_every_repeat())
    }

    pub(crate) fn tally_every_repeat(&self) -> Tally<'_> {
        let all = |(case, (right, total))| (case, (usize::from(right == total), 1));
        self.tally(None).into_iter().map(all).collect()
    }

    /// Whether more than 10% of the trials failed, or any made a wrong write.
    pub fn needs_work(&self) -> bool {
        let writes = self.rate(Score::Writes);
        self.fails_often() || writes.right() < writes.total()
    }

    pub(crate) fn fails_often(&self) -> bool {
        let passed = self.passed();
        (passed.total() - passed.right()) * 10 > passed.total()
    }

    /// Counts one score, or with `None` whole trials.
    pub(crate) fn tally(&self, score: Option<Score>) -> Tally<'_> {
        let mut tally = Tally::new();
        for trial in &self.trials {
            let passed = Some(trial.failure.is_none());
            if let Some(right) = score.map_or(passed, |score| trial.score(score)) {
                let counts = tally.entry(trial.case()).or_default();
                *counts = (counts.0 + usize::from(right), counts.1 + 1);
            }
        }
        tally
    }
}
