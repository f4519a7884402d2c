//! The report as one page. maud escapes all that is put in, and the page's policy allows no script and no request.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use tool_runtime::escape_hidden;

use super::{ConfusionMatrix, HELD_OUT, Report, title, wrong_writes};
use crate::run::Run;
use crate::statistics::Rate;
use crate::trial::{Subject, Trial};

impl Report<'_> {
    /// One self-contained page, with every trial's conversation. Hidden characters are spelt out.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "Tool evaluation on " (self.models()) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { "Tool evaluation on " (self.models()) }
                    (self.scores())
                    p.note { (self.legend()) }
                    (self.details())
                    @if let Some(improvement) = self.improvement {
                        @let held_out = Report::held_out(improvement);
                        h2 { (HELD_OUT) }
                        dl {
                            @for (tool, description) in improvement.descriptions() {
                                dt { (tool) }
                                dd { (description) }
                            }
                        }
                        (held_out.scores())
                        (held_out.details())
                    }
                }
            }
        };
        escape_hidden(&page.into_string().replace("\r\n", "\n"))
    }

    fn scores(&self) -> Markup {
        html! {
            div.scroll { table.scores {
                tr { td {} @for heading in self.headings() { th scope="col" { (heading) } } }
                @for row in self.shown_rows() {
                    tr {
                        th scope="row" { (row.label) }
                        @for rate in &row.rates { td { (rate) (bar(rate)) } }
                        @for change in row.changes() { td { (change) } }
                    }
                }
                @for (label, means) in self.usage_rows() {
                    tr { th scope="row" { (label) } @for mean in means { td { (mean) } } }
                }
            } }
        }
    }

    fn details(&self) -> Markup {
        html! {
            div.runs {
                @for run in &self.runs {
                    section {
                        h2 { (run.name) }
                        (choices(run))
                        @if wrong_writes(run).next().is_some() {
                            h3 { "Wrong writes" }
                            dl { @for (trial, call) in wrong_writes(run) { dt { (title(trial)) } dd { code { (call) } } } }
                        }
                        h3 { "Trials" }
                        @for trial in &run.trials { (conversation(trial)) }
                    }
                }
            }
        }
    }
}

fn bar(rate: &Rate) -> Markup {
    html! {
        @if let (Some(share), Some((low, high))) = (rate.share(), rate.interval()) {
            div.bar aria-hidden="true" {
                span.interval style=(format!("left:{:.1}%;width:{:.1}%", low * 100.0, (high - low) * 100.0)) {}
                span.point style=(format!("left:{:.1}%", share * 100.0)) {}
            }
        }
    }
}

fn choices(run: &Run) -> Markup {
    let confusion = ConfusionMatrix::of(run);
    let columns = confusion.columns();
    html! {
        @if !columns.is_empty() {
            h3 { "Which tool was taken for which" }
            div.scroll { table.choices {
                tr { td.note { "expected ↓ chosen →" } @for name in &columns { th scope="col" { (name) } } }
                @for (expected, counts) in &confusion.0 {
                    tr {
                        th scope="row" { (expected) }
                        @for name in &columns {
                            @match counts.get(name) {
                                Some(count) => td.right[name == expected].wrong[name != expected] { (count) },
                                None => td {},
                            }
                        }
                    }
                }
            } }
        }
    }
}

fn conversation(trial: &Trial) -> Markup {
    html! {
        details {
            summary {
                @match trial.failure() {
                    Some(why) => { span.wrong { "failed" } " " (title(trial)) " " span.note { (why) } },
                    None => { span.right { "passed" } " " (title(trial)) },
                }
            }
            dl {
                dt { "Request" }
                dd { (trial.request()) }
                dt { "Expected" }
                @match &trial.subject {
                    Subject::Case(_) => dd { (trial.expected().unwrap_or_default()) },
                    Subject::Task(task) => dd { (task.summary()) },
                }
                @for turn in &trial.turns {
                    dt { @if turn.response.is_some() { "Model" } @else { "Seeded" } }
                    @if !turn.text.trim().is_empty() {
                        dd { (turn.text) }
                    } @else if turn.calls.is_empty() {
                        dd.note { (turn.choice("")) }
                    }
                    @for call in &turn.calls {
                        dd { code { (call.tool) " " (call.arguments) } }
                        @if let Some(answer) = &call.answer {
                            dt {
                                @if call.is_error { "Error" } @else if call.dispatched { "Result" } @else { "Not run" }
                            }
                            dd { code { (answer) } }
                        }
                    }
                }
            }
        }
    }
}
