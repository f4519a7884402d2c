//! The report for a terminal.

use std::fmt::{self, Formatter};
use std::iter::once;

use tool_schema::text::{escape_cell, escape_commands};

use super::{ConfusionMatrix, HELD_OUT, Report, failures, title, wrong_writes};
use crate::text::short_line;

/// A wider table would wrap, so it is given as a list.
const MAX_COLUMNS: usize = 8;

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Scores on {}", short_line(&self.models()))?;
        self.write_scores(f)?;
        writeln!(f, "{}", self.legend())?;
        for run in &self.runs {
            let (name, confusion) = (short_line(&run.name), ConfusionMatrix::of(run));
            if !confusion.0.is_empty() {
                writeln!(f, "\nChoices with {name}")?;
                confusion.write(f)?;
            }
            let wrote = wrong_writes(run).next().is_some();
            if wrote {
                writeln!(f, "\nWrong writes with {name}")?;
                let rows = wrong_writes(run).map(|(trial, call)| vec![title(trial), call.into()]);
                table(f, rows)?;
            }
            let others = || failures(run).filter(|(trial, _)| trial.wrong_writes.is_empty());
            if others().next().is_some() {
                let heading = if wrote { "Other failures" } else { "Failures" };
                writeln!(f, "\n{heading} with {name}")?;
                table(
                    f,
                    others().map(|(trial, why)| vec![title(trial), why.into()]),
                )?;
            }
        }
        if let Some(improvement) = self.improvement {
            writeln!(f, "\n{HELD_OUT}")?;
            Report::held_out(improvement).write_scores(f)?;
            for (tool, description) in improvement.descriptions() {
                let description = escape_commands(&escape_cell(description));
                writeln!(f, "\n  {}: {description}", short_line(tool))?;
            }
        }
        Ok(())
    }
}

impl Report<'_> {
    fn write_scores(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let head = once(String::new()).chain(self.headings()).collect();
        let rows = self.shown_rows().into_iter().map(|row| {
            let rates = row.rates.iter().map(ToString::to_string);
            once(row.label.clone())
                .chain(rates)
                .chain(row.changes())
                .collect()
        });
        let usage = self.usage_rows().into_iter();
        let usage = usage.map(|(label, means)| once(label.to_owned()).chain(means).collect());
        table(f, once(head).chain(rows).chain(usage))
    }
}

impl ConfusionMatrix<'_> {
    fn write(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let columns = self.columns();
        if columns.len() > MAX_COLUMNS {
            let head = ["expected", "chosen", "times"].map(String::from).to_vec();
            let rows = self.0.iter().flat_map(|(&expected, counts)| {
                (counts.iter())
                    .map(move |(&chosen, n)| vec![expected.into(), chosen.into(), n.to_string()])
            });
            return table(f, once(head).chain(rows));
        }
        let head = once("expected \\ chosen").chain(columns.iter().copied());
        let rows = self.0.iter().map(|(&expected, counts)| {
            let cell = |name| counts.get(name).map_or(".".into(), ToString::to_string);
            once(expected.to_owned())
                .chain(columns.iter().map(cell))
                .collect()
        });
        table(f, once(head.map(String::from).collect()).chain(rows))
    }
}

fn table(f: &mut Formatter<'_>, rows: impl Iterator<Item = Vec<String>>) -> fmt::Result {
    let rows: Vec<Vec<_>> =
        (rows.map(|row| row.iter().map(|cell| short_line(cell)).collect())).collect();
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len))
        .map(|column| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        })
        .collect();
    for row in &rows {
        let cells = row.iter().zip(&widths);
        let text: String = cells
            .map(|(cell, width)| format!("  {cell:width$}"))
            .collect();
        writeln!(f, "{}", text.trim_end())?;
    }
    Ok(())
}
