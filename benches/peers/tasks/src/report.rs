//! The comparison, as Markdown. It counts only the tasks that both sides have played.

use std::fmt::{self, Display, Formatter};

use crate::task::Kind;
use crate::trace::{Call, Side, Trace, Turn};

type Count = fn(&Trace) -> u64;

const TOTALS: [(&str, Count); 5] = [
    ("Passed", |trace| trace.verdict.passed().into()),
    ("Tasks with a wrong write", |trace| {
        trace.verdict.wrong_write.into()
    }),
    ("Turns", |trace| trace.turns.len() as u64),
    ("Input tokens", |trace| {
        turns(trace, |turn| turn.input_tokens)
    }),
    ("Output tokens", |trace| {
        turns(trace, |turn| turn.output_tokens)
    }),
];

/// What may explain a difference. If neither side has any, their declarations or results do.
const EVENTS: [(&str, Count); 5] = [
    ("turns with a call read from text", |trace| {
        turns(trace, |turn| turn.called_in_text().into())
    }),
    ("repaired calls", |trace| {
        calls(trace, |call| !call.repairs.is_empty())
    }),
    ("failed calls", |trace| {
        calls(trace, |call| call.error.is_some())
    }),
    ("replies asked for again", |trace| {
        turns(trace, |turn| turn.feedback.is_some().into())
    }),
    ("runs that the loop stopped", |trace| {
        trace.stopped.is_some().into()
    }),
];

fn turns(trace: &Trace, count: impl Fn(&Turn) -> u64) -> u64 {
    trace.turns.iter().map(count).sum()
}

fn calls(trace: &Trace, counts: fn(&Call) -> bool) -> u64 {
    let all = trace.turns.iter().flat_map(|turn| &turn.calls);
    all.filter(|call| counts(call)).count() as u64
}

/// The two-sided p-value of McNemar's exact test, from the tasks that only one side passed.
pub fn mcnemar(only_one: usize, only_other: usize) -> f64 {
    let n = only_one + only_other;
    let (mut term, mut tail) = (0.5_f64.powf(n as f64), 0.0);
    for k in 0..=only_one.min(only_other) {
        tail += term;
        term *= (n - k) as f64 / (k + 1) as f64;
    }
    (2.0 * tail).min(1.0)
}

pub struct Report<'a> {
    /// Ours, then rig's.
    pairs: Vec<[&'a Trace; 2]>,
    unpaired: usize,
}

impl<'a> Report<'a> {
    pub fn new(traces: &'a [Trace]) -> Self {
        let of = |side| traces.iter().filter(move |trace| trace.side == side);
        let pair = |ours: &'a Trace| Some([ours, of(Side::Rig).find(|rig| rig.task == ours.task)?]);
        let pairs: Vec<_> = of(Side::Ours).filter_map(pair).collect();
        let unpaired = traces.len().saturating_sub(2 * pairs.len());
        Self { pairs, unpaired }
    }

    fn sums(&self, kind: Option<Kind>, count: Count) -> [u64; 2] {
        let pairs = (self.pairs.iter()).filter(|[ours, _]| kind.is_none_or(|k| k == ours.kind));
        [0, 1].map(|side| pairs.clone().map(|pair| count(pair[side])).sum())
    }

    fn by_kind(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let names = TOTALS.map(|(name, _)| name).join(" | ");
        writeln!(f, "| Kind (ours / rig) | Tasks | {names} |")?;
        writeln!(f, "|---|---|{}", "---|".repeat(TOTALS.len()))?;
        let kinds = Kind::ALL.map(|(kind, name)| (Some(kind), name));
        for (kind, name) in kinds.into_iter().chain([(None, "All")]) {
            let cells = TOTALS.map(|(_, count)| {
                let [ours, rig] = self.sums(kind, count);
                format!("{ours} / {rig}")
            });
            let [tasks, _] = self.sums(kind, |_| 1);
            writeln!(f, "| {name} | {tasks} | {} |", cells.join(" | "))?;
        }
        Ok(())
    }

    fn paired_test(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let passes = (self.pairs.iter()).map(|pair| pair.map(|trace| trace.verdict.passed()));
        let [both, ours, rig, neither] =
            [[true, true], [true, false], [false, true], [false, false]]
                .map(|wanted| passes.clone().filter(|pair| *pair == wanted).count());
        writeln!(
            f,
            "\nBoth passed {both}, only ours {ours}, only rig {rig}, and neither {neither}. \
             McNemar's exact test, two-sided: p = {:.4}.",
            mcnemar(ours, rig)
        )
    }

    fn events(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n| Number of | ours | rig |\n|---|---|---|")?;
        for (name, count) in EVENTS {
            let [ours, rig] = self.sums(None, count);
            writeln!(f, "| {name} | {ours} | {rig} |")?;
        }
        Ok(())
    }

    fn differences(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nThe tasks on which they differ:\n")?;
        for pair @ [ours, rig] in &self.pairs {
            if ours.verdict.passed() == rig.verdict.passed() {
                continue;
            }
            let same = first_calls(ours) == first_calls(rig);
            let start = if same { "the same" } else { "different" };
            writeln!(f, "- {}: the first reply's calls are {start}", ours.task)?;
            for trace in pair {
                let mut notes = trace.verdict.faults.clone();
                let events = EVENTS.iter().filter(|(_, count)| count(trace) > 0);
                notes.extend(events.map(|(name, count)| format!("{name}: {}", count(trace))));
                let passed = trace.verdict.passed();
                notes.insert(0, if passed { "passed" } else { "failed" }.into());
                writeln!(f, "  - {}: {}", trace.side.name(), notes.join("; "))?;
            }
        }
        Ok(())
    }
}

fn first_calls(trace: &Trace) -> Vec<(&str, Option<serde_json::Value>)> {
    let calls = trace.turns.iter().take(1).flat_map(|turn| &turn.calls);
    calls
        .map(|call| (&*call.tool, serde_json::from_str(&call.arguments).ok()))
        .collect()
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.unpaired > 0 {
            let count = self.unpaired;
            writeln!(
                f,
                "Tasks left out, since only one side has played them: {count}.\n"
            )?;
        }
        let Some([first, _]) = self.pairs.first() else {
            return writeln!(f, "No task has been played by both sides.");
        };
        writeln!(f, "{} tasks on {}.\n", self.pairs.len(), first.model)?;
        self.by_kind(f)?;
        self.paired_test(f)?;
        self.events(f)?;
        self.differences(f)
    }
}
