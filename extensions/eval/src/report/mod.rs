//! Runs side by side: as text, as HTML and as JSON.

mod html;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};
use tool_agent::Usage;

use crate::improve::Improvement;
use crate::run::Run;
use crate::statistics::{Change, Rate, Tally};
use crate::trial::{Score, Trial};

const VERSION: u64 = 1;
const CASE_SCORES: [Score; 4] = [
    Score::Tool,
    Score::Arguments,
    Score::Recovery,
    Score::Stopping,
];
const TASK_SCORES: [Score; 4] = [Score::Calls, Score::Answer, Score::State, Score::Writes];
/// The JSON keys and the labels of what a task uses.
const USAGE: [(&str, &str); 3] = [
    ("turns", "turns a task"),
    ("input_tokens", "input tokens a task"),
    ("output_tokens", "output tokens a task"),
];
const INTERVALS: &str = "In brackets: 95% intervals, over cases.";
const CHANGES: &str = "A change counts the cases scored in both; p is from a sign test.";
const HELD_OUT: &str = "Proposed descriptions, on cases that the model was not shown";

/// Runs side by side, each later one against the first. `Display` gives it for a terminal.
///
/// ```
/// use tool_eval::{Report, Run};
///
/// fn publish(before: &Run, after: &Run) -> std::io::Result<()> {
///     let report = Report::new([before, after]);
///     println!("{report}");
///     std::fs::write("report.html", report.html())?;
///     std::fs::write("report.json", report.json().to_string())
/// }
/// ```
#[derive(Debug, Clone)]
pub struct Report<'a> {
    runs: Vec<&'a Run>,
    improvement: Option<&'a Improvement>,
}

/// One score of every run.
struct Row {
    key: String,
    label: String,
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
        let rows = self.rows(true);
        let runs = self.runs.iter().enumerate().map(|(index, run)| {
            let (mut scores, mut changes) = (json!({}), json!({}));
            for row in &rows {
                let key = &row.key;
                scores[key] = json!(row.rates[index]);
                changes[key] = json!(index.checked_sub(1).map(|later| row.changes[later]));
            }
            let failures: Vec<_> = failures(run)
                .map(|(trial, why)| json!({"case": trial.case(), "repeat": trial.repeat, "reason": why}))
                .collect();
            let mut figures = json!({"name": run.name, "model": run.model, "scores": scores,
                "against_first": (index > 0).then_some(changes),
                "confusion": ConfusionMatrix::of(run), "failures": failures});
            if self.has_tasks() {
                let wrong: Vec<_> = wrong_writes(run)
                    .map(|(trial, write)| json!({"case": trial.case(), "repeat": trial.repeat, "write": write}))
                    .collect();
                figures["tasks"] = json!({"trials": tasks(run).count(), "wrong_writes": wrong});
                for ((key, _), total) in USAGE.into_iter().zip(usage(run)) {
                    figures["tasks"][key] = total.into();
                }
            }
            figures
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

    fn has_tasks(&self) -> bool {
        self.runs.iter().any(|run| tasks(run).next().is_some())
    }

    fn row(&self, key: &str, label: &str, tally: impl Fn(&'a Run) -> Tally<'a>) -> Row {
        let tallies: Vec<_> = self.runs.iter().copied().map(tally).collect();
        Row {
            key: key.to_owned(),
            label: label.to_owned(),
            rates: tallies.iter().map(Rate::of).collect(),
            changes: (tallies.iter().skip(1))
                .map(|later| Change::between(&tallies[0], later))
                .collect(),
        }
    }

    /// The rows of single-call cases come if `cases` says so, and those of tasks if there are any.
    fn rows(&self, cases: bool) -> Vec<Row> {
        let tasks = self.has_tasks();
        let scores = (CASE_SCORES.into_iter().filter(|_| cases))
            .chain(TASK_SCORES.into_iter().filter(|_| tasks));
        let row = |score: Score| {
            let key = json!(score);
            let key = key.as_str().unwrap_or_default();
            self.row(key, &score.to_string(), |run| run.tally(Some(score)))
        };
        let mut rows: Vec<_> = scores.map(row).collect();
        rows.push(self.row("passed", "passed", |run| run.tally(None)));
        if tasks {
            rows.push(self.row(
                "every_repeat",
                "passed every repeat",
                Run::tally_every_repeat,
            ));
        }
        rows
    }

    /// The rows for a person, who needs none for single-call cases if there are only tasks.
    fn shown_rows(&self) -> Vec<Row> {
        let mut trials = self.runs.iter().flat_map(|run| &run.trials);
        self.rows(!self.has_tasks() || trials.any(|trial| trial.usage.is_none()))
    }

    /// Each label of [`USAGE`], with every run's mean.
    fn usage_rows(&self) -> Vec<(&'static str, Vec<String>)> {
        let mean = |run, index: usize| match tasks(run).count() {
            0 => String::new(),
            count => format!("{:.1}", usage(run)[index] as f64 / count as f64),
        };
        let rows = USAGE.iter().enumerate().filter(|_| self.has_tasks());
        rows.map(|(index, (_, label))| {
            (
                *label,
                self.runs.iter().map(|&run| mean(run, index)).collect(),
            )
        })
        .collect()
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
    fn changes(&self) -> impl Iterator<Item = String> {
        (self.changes.iter()).map(|change| change.map(|it| it.to_string()).unwrap_or_default())
    }
}

impl<'a> ConfusionMatrix<'a> {
    fn of(run: &'a Run) -> Self {
        let mut counts = BTreeMap::<_, BTreeMap<_, _>>::new();
        for trial in &run.trials {
            let first = trial.turns.first().filter(|turn| turn.response.is_some());
            if let Some((first, expected)) = first.zip(trial.expected()) {
                let row = counts.entry(expected).or_default();
                *row.entry(first.choice(expected)).or_default() += 1;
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

fn tasks(run: &Run) -> impl Iterator<Item = Usage> {
    run.trials.iter().filter_map(Trial::usage)
}

/// The totals of a run's tasks, in the order of [`USAGE`].
fn usage(run: &Run) -> [u64; 3] {
    [Usage::turns, Usage::input_tokens, Usage::output_tokens]
        .map(|count| tasks(run).fold(0, |sum, one| count(&one).saturating_add(sum)))
}

fn wrong_writes(run: &Run) -> impl Iterator<Item = (&Trial, &str)> {
    (run.trials.iter())
        .flat_map(|trial| trial.wrong_writes.iter().map(move |call| (trial, &**call)))
}

fn title(trial: &Trial) -> String {
    match trial.repeat {
        1 => trial.case().to_owned(),
        repeat => format!("{} #{repeat}", trial.case()),
    }
}
