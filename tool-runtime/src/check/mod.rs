//! The check: a schema compiled once, and the walks that judge, repair and explain a value.
//!
//! It is our own, and not a general validator, because repair and the messages need the same
//! schema-directed walk as the verdict.

mod compile;
mod fault;
mod finish;
pub(crate) mod hidden;
mod keywords;
mod link;
mod mend;
mod names;
mod node;
mod outline;
mod pattern;
mod readings;
mod report;
mod shortcut;
mod unions;
mod valid;
mod walk;
mod words;

pub(crate) use compile::Source;
pub(crate) use keywords::resolve;
pub(crate) use report::Report;
pub use report::{Repair, RepairKind};
pub(crate) use words::format_example;

use crate::json::{Json, Trail};
use mend::Mender;
use node::{Group, Id, Node};
use valid::Judge;

/// Steps that even the smallest call may take.
const BASE_BUDGET: usize = 200_000;
const ROOT: Id = 0;

/// A compiled input schema.
#[derive(Debug)]
pub(crate) struct Check {
    nodes: Vec<Node>,
    /// Steps allowed for each byte of input. It grows with the branches that one value may be tried on.
    steps_per_byte: usize,
    /// Whether `finish` has work below the root even when every number is a plain integer.
    finishes_deep: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) repair: bool,
    /// On a tool that writes, dropping a blank filter could widen the write.
    pub(crate) drop_blanks: bool,
    pub(crate) max_depth: usize,
}

impl Check {
    /// Requires one of `names` to be given, and with `only_one` no more than that.
    pub(crate) fn add_group(&mut self, names: Vec<String>, only_one: bool) {
        let keeps_null = |name: &&String| {
            let id = self.nodes[ROOT]
                .object
                .as_ref()
                .and_then(|rules| rules.property(name));
            id.is_some_and(|id| self.nodes[id].keeps_null)
        };
        let nullable = names.iter().filter(keeps_null).cloned().collect();
        self.nodes[ROOT]
            .object
            .get_or_insert_default()
            .groups
            .push(Group {
                names,
                nullable,
                only_one,
            });
    }

    pub(crate) fn declares(&self, key: &str) -> bool {
        self.nodes[ROOT]
            .object
            .as_ref()
            .is_some_and(|object| object.names.find(key).is_some())
    }

    /// Judges `value`, which came from `size` bytes. If `report` gains no problem, `value` is now
    /// what the tool should get: valid, repaired where allowed, and with its defaults.
    pub(crate) fn run<'a>(
        &'a self,
        value: &mut Json<'a>,
        size: usize,
        settings: Settings,
        report: &mut Report,
    ) {
        let mut judge = self.judge(size);
        if settings.repair {
            readings::unwrap_arguments(self, value, settings.max_depth, report);
        }
        if report.is_clean() && !judge.is_valid(ROOT, value) && !judge.is_spent() {
            Mender::new(&mut judge, settings, report).mend(ROOT, value, Trail::Root);
            // Repairs are made one place at a time; only the whole can show that they agree.
            if report.is_clean() && !judge.is_valid(ROOT, value) {
                let settings = Settings {
                    repair: false,
                    ..settings
                };
                Mender::new(&mut judge, settings, report).mend(ROOT, value, Trail::Root);
                if report.is_clean() {
                    report.problem(Trail::Root, || {
                        "The arguments do not fit the schema.".into()
                    });
                }
            }
        }
        if report.is_clean() {
            if self.finishes_deep || judge.saw_odd_number {
                finish::finish(&mut judge, value, settings, report);
            } else {
                finish::finish_node(
                    &self.nodes,
                    &self.nodes[ROOT],
                    value,
                    Trail::Root,
                    settings,
                    report,
                );
            }
        } else if !report.is_settled() {
            // The sound parameters still go to their types, so they too must be settled and charged for.
            finish::finish(&mut judge, value, settings, &mut Report::quiet());
        }
        if judge.is_spent() {
            *report = Report::default();
            report.problem(Trail::Root, || {
                "The arguments are too intricate to be checked. Send a smaller, flatter value."
                    .into()
            });
        }
    }

    /// What is wrong with a value that the programmer wrote for one parameter, if anything.
    pub(crate) fn objection(&self, parameter: &str, value: &Json<'_>) -> Option<String> {
        self.objection_at(
            self.nodes[ROOT].object.as_ref()?.property(parameter)?,
            parameter,
            value,
        )
    }

    /// What is wrong with the first default that its own schema refuses.
    pub(crate) fn bad_default(&self) -> Option<String> {
        let objects = self.nodes.iter().filter_map(|node| node.object.as_deref());
        let mut defaults =
            objects.flat_map(|rules| rules.defaults.iter().map(move |default| (rules, default)));
        defaults.find_map(|(rules, (name, value))| {
            self.objection_at(rules.property(name)?, name, value)
        })
    }

    fn objection_at(&self, id: Id, name: &str, value: &Json<'_>) -> Option<String> {
        let (mut judge, mut report) = (self.judge(value.weight()), Report::default());
        let settings = Settings {
            repair: false,
            drop_blanks: false,
            max_depth: 0,
        };
        Mender::new(&mut judge, settings, &mut report).mend(
            id,
            &mut value.clone(),
            Trail::Key(&Trail::Root, name),
        );
        report.summary()
    }

    fn judge(&self, size: usize) -> Judge<'_> {
        Judge::new(
            self,
            BASE_BUDGET.saturating_add(size.saturating_mul(self.steps_per_byte)),
        )
    }

    /// Calls `visit` on each string in `value` that has a `format`.
    pub(crate) fn each_format<'a>(
        &'a self,
        value: &mut Json<'a>,
        visit: &mut dyn FnMut(Trail<'_>, &'a str, &mut Json<'a>),
    ) {
        let mut judge = self.judge(value.weight());
        walk::walk(
            &mut judge,
            ROOT,
            value,
            Trail::Root,
            1,
            &mut |node, value, trail| {
                if let (Some(format), Json::String(_)) = (&node.format, &*value) {
                    visit(trail, format, value);
                }
            },
        );
    }
}
