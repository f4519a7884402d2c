//! Runs side by side: as text, as HTML and as JSON.

mod html;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use crate::improve::Improvement;
use crate::run::Run;
use crate::statistics::{Change, Rate};
use crate::trial::{Score, Trial};

const VERSION: u64 = 1;
/// The rows of the table of scores. `None` stands for whole trials.
const SCORES: [Option<Score>; 5] = [
    Some(Score::Tool),
    Some(Score::Arguments),
    Some(Score::Recovery),
    Some(Score::Stopping),
    None,
];
const INTERVALS: &str = "In brackets: 95% intervals, over cases.";
const CHANGES: &str = "A change counts the cases scored in both; p is from a sign test.";
const HELD_OUT: &str = "Proposed descriptions, on cases that the model was not shown";

/// Runs side by side, each later one against the first. `Display` gives it for a terminal.
#[derive(Debug, Clone)]
pub struct Report<'a> {
    runs: Vec<&'a Run>,
    improvement: Option<&'a Improvement>,
}

/// One score of every run.
struct Row {
    /// `None` for whole trials.
    score: Option<Score>,
    rates: Vec<Rate>,
    /// One for each run after the first.
    changes: Vec<Option<Change>>,
}

/// For each expected tool, how often each was chosen in the first reply.
#[derive(Serialize)]
struct ConfusionMatrix<'a>(BTreeMap<&'a str, BTreeMap<&'a str, usize>>);

impl<'a> Report<'a> {
    /// The runs should be of the same cases.
    pub fn new(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        Self {
            runs: runs.into_iter().collect(),
            improvement: None,
        }
    }

    /// Adds proposed descriptions, and how they did.
    #[must_use]
    pub fn improvement(mut self, improvement: &'a Improvement) -> Self {
        self.improvement = Some(improvement);
        self
    }

    /// The figures and the failures, with a `version`.
    pub fn json(&self) -> Value {
        let rows = self.rows();
        let runs = self.runs.iter().enumerate().map(|(index, run)| {
            let (mut scores, mut changes) = (json!({}), json!({}));
            for row in &rows {
                let score = json!(row.score);
                let key = score.as_str().unwrap_or("passed");
                scores[key] = json!(row.rates[index]);
                changes[key] = json!(index.checked_sub(1).map(|later| row.changes[later]));
            }
            let failures: Vec<_> = failures(run)
                .map(|(trial, why)| json!({"case": trial.case(), "repeat": trial.repeat, "reason": why}))
                .collect();
            json!({"name": run.name, "model": run.model, "scores": scores,
                "against_first": (index > 0).then_some(changes),
                "confusion": ConfusionMatrix::of(run), "failures": failures})
        });
        let mut report = json!({"version": VERSION, "runs": runs.collect::<Vec<_>>()});
        if let Some(improvement) = self.improvement {
            report["improvement"] = json!({
                "descriptions": improvement.descriptions(),
                "runs": Report::held_out(improvement).json()["runs"],
            });
        }
        report
    }

    fn held_out(improvement: &'a Improvement) -> Self {
        Self::new([improvement.before(), improvement.after()])
    }

    fn rows(&self) -> Vec<Row> {
        let row = |score: Option<Score>| {
            let tallies: Vec<_> = self.runs.iter().map(|run| run.tally(score)).collect();
            Row {
                score,
                rates: tallies.iter().map(Rate::of).collect(),
                changes: (tallies.iter().skip(1))
                    .map(|later| Change::between(&tallies[0], later))
                    .collect(),
            }
        };
        SCORES.map(row).into()
    }

    fn headings(&self) -> Vec<String> {
        let names = self.runs.iter().map(|run| run.name.clone());
        let changes = names
            .clone()
            .skip(1)
            .map(|name| format!("change in {name}"));
        names.chain(changes).collect()
    }

    fn models(&self) -> String {
        let models: BTreeSet<_> = self.runs.iter().map(|run| run.model.as_str()).collect();
        Vec::from_iter(models).join(", ")
    }

    fn legend(&self) -> String {
        match self.runs.len() {
            0 | 1 => INTERVALS.to_owned(),
            _ => format!("{INTERVALS} {CHANGES}"),
        }
    }
}

impl Row {
    fn label(&self) -> String {
        (self.score).map_or("passed".into(), |score| score.to_string())
    }

    fn changes(&self) -> impl Iterator<Item = String> {
        (self.changes.iter()).map(|change| change.map(|it| it.to_string()).unwrap_or_default())
    }
}

impl<'a> ConfusionMatrix<'a> {
    fn of(run: &'a Run) -> Self {
        let mut counts = BTreeMap::<_, BTreeMap<_, _>>::new();
        for trial in &run.trials {
            if let Some(first) = trial.turns.first().filter(|turn| turn.response.is_some()) {
                let row = counts.entry(trial.expected()).or_default();
                *row.entry(first.choice(trial.expected())).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// The expected ones come first, so that right choices lie on the diagonal.
    fn columns(&self) -> Vec<&'a str> {
        let chosen = self.0.values().flat_map(BTreeMap::keys);
        let others: BTreeSet<_> = chosen.filter(|name| !self.0.contains_key(*name)).collect();
        self.0.keys().chain(others).copied().collect()
    }
}

fn failures(run: &Run) -> impl Iterator<Item = (&Trial, &str)> {
    (run.trials.iter()).filter_map(|trial| Some((trial, trial.failure()?)))
}

fn title(trial: &Trial) -> String {
    match trial.repeat {
        1 => trial.case().to_owned(),
        repeat => format!("{} #{repeat}", trial.case()),
    }
}
