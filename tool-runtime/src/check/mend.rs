//! The walk over an invalid value: it repairs what has one reading, and reports the rest.
//! Each step acts only where a rule is broken, so a valid part is never changed.

use std::ops::ControlFlow::Continue;

use super::fault::{faults, is_blank};
use super::finish::refuse_respellings;
use super::node::{ArrayRules, Id, Node, ObjectRules, Others, Types};
use super::valid::{Judge, cost};
use super::{RepairKind, Report, Settings, words};
use crate::json::{Json, Members, Trail, member};
use crate::text::show;

/// The bytes of a repair's path that cost no budget.
const FREE_PATH: usize = 64;

pub(super) struct Mender<'m, 'a> {
    pub(super) judge: &'m mut Judge<'a>,
    pub(super) settings: Settings,
    pub(super) report: &'m mut Report,
    /// Within an `exact` parameter.
    exact: bool,
}

impl<'m, 'a> Mender<'m, 'a> {
    pub(super) fn new(
        judge: &'m mut Judge<'a>,
        settings: Settings,
        report: &'m mut Report,
    ) -> Self {
        Self {
            judge,
            settings,
            report,
            exact: false,
        }
    }

    pub(super) fn mend(&mut self, id: Id, value: &mut Json<'a>, trail: Trail<'_>) {
        let node = &self.judge.nodes[id];
        if (node.takes_null && value.is_null())
            || self.report.is_settled()
            || !self.judge.enter(cost(node, value))
        {
            return;
        }
        let outer = (self.settings.repair, self.exact);
        self.exact |= node.exact;
        self.settings.repair &= !node.exact;
        self.mend_node(id, node, value, trail);
        (self.settings.repair, self.exact) = outer;
        self.judge.leave();
    }

    /// Lists a repair. Its path is charged for, or many slips deep down could fill the memory.
    pub(super) fn record(&mut self, trail: Trail<'_>, kind: RepairKind) {
        if !self.judge.is_spent() {
            self.report.repair(trail, kind);
            let length = self
                .report
                .repairs
                .last()
                .map_or(0, |repair| repair.path().len());
            self.judge.spend(length.saturating_sub(FREE_PATH));
        }
    }

    fn mend_node(&mut self, id: Id, node: &'a Node, value: &mut Json<'a>, trail: Trail<'_>) {
        let before = self.report.found();
        if self.settings.repair {
            self.reread(id, value, trail);
        }
        if node.types.meets(Types::of(value)) {
            match (&mut *value, node) {
                (
                    Json::Array(_),
                    Node {
                        array: Some(rules), ..
                    },
                ) => self.mend_array(id, rules, value, trail),
                (
                    Json::Object(_),
                    Node {
                        object: Some(rules),
                        ..
                    },
                ) => self.mend_object(rules, value, trail),
                _ => {}
            }
        }
        // Last, because repairs inside a list can change its count or make two items equal.
        let nodes = self.judge.nodes;
        let _ = faults(node, value, &mut |fault| {
            self.report
                .problem(trail, || words::fault(nodes, id, fault, value, self.exact));
            Continue(())
        });
        if !node.types.meets(Types::of(value)) {
            return;
        }
        for id in &node.all_of {
            self.mend(*id, value, trail);
        }
        for union in &node.unions {
            self.mend_union(union, value, trail);
        }
        if self.report.found() == before
            && node.not.is_some_and(|id| self.judge.is_valid(id, value))
        {
            self.report.problem(trail, || {
                format!("{} is ruled out here. Give another value.", show(value))
            });
        }
    }

    /// Mends a copy without reporting. `None` if it stays invalid.
    pub(super) fn trial(
        &mut self,
        value: &Json<'a>,
        mend: impl FnOnce(&mut Mender<'_, 'a>, &mut Json<'a>),
    ) -> Option<(Json<'a>, Report)> {
        if !self.judge.spend(value.weight()) {
            return None;
        }
        let (mut copy, mut report) = (value.clone(), Report::quiet());
        mend(
            &mut Mender::new(self.judge, self.settings, &mut report),
            &mut copy,
        );
        report.is_clean().then_some((copy, report))
    }

    fn mend_array(&mut self, id: Id, rules: &ArrayRules, value: &mut Json<'a>, trail: Trail<'_>) {
        // For a list of lists, `[1, 2]` may be one item, or two that each lack their brackets.
        let nested = rules
            .item(0)
            .is_some_and(|item| self.judge.nodes[item].reach.meets(Types::ARRAY));
        let may_wrap = self.settings.repair && nested;
        if may_wrap && self.judge.is_valid(id, value) {
            return;
        }
        if may_wrap && let Some(wrapped) = self.as_single_item(id, value) {
            let by_item = self.trial(value, |mender, copy| mender.mend_items(rules, copy, trail));
            if by_item.is_none_or(|(mended, _)| mended == wrapped) {
                *value = wrapped;
                self.record(trail, RepairKind::SingleItem);
            } else {
                self.report.problem(trail, || {
                    format!(
                        "{} is not a list of lists. Put each item in brackets.",
                        show(value)
                    )
                });
            }
            return;
        }
        self.mend_items(rules, value, trail);
    }

    fn mend_items(&mut self, rules: &ArrayRules, value: &mut Json<'a>, trail: Trail<'_>) {
        let Json::Array(items) = value else { return };
        for (index, item) in items.iter_mut().enumerate() {
            if let Some(id) = rules.item(index) {
                self.mend(id, item, Trail::Index(&trail, index));
            }
        }
    }

    fn mend_object(&mut self, rules: &'a ObjectRules, value: &mut Json<'a>, trail: Trail<'_>) {
        let Json::Object(members) = value else { return };
        let nodes = self.judge.nodes;
        if self.settings.repair {
            self.respell_keys(rules, members, trail);
            self.drop_placeholders(rules, members, trail);
        }
        let has_unknown = members.iter().any(|(key, _)| !rules.knows(key));
        let given = has_unknown.then(|| rules.given(members));
        for (key, value) in members.iter_mut() {
            let here = Trail::Key(&trail, key);
            // Wrapped in a list, a blank would pass for a value.
            if let Some(id) = rules
                .property(key)
                .filter(|_| is_blank(value) && !rules.required.iter().any(|name| name == key))
                && !self.judge.is_valid(id, value)
            {
                let expected = || words::expected(nodes, id);
                self.report.problem(here, || {
                    format!(
                        "{} is not {}. If you have no value, omit it.",
                        show(value),
                        expected()
                    )
                });
                continue;
            }
            let allowed = rules.govern(key, |id| {
                self.mend(id, value, here);
                true
            });
            if !allowed {
                self.report
                    .problem(here, || match (rules.respelling(key), &given) {
                        (Some(declared), Some(given)) if given.contains(declared) => {
                            format!("repeats \"{declared}\". Give it once, spelt that way.")
                        }
                        _ => words::unknown_key(rules, key, trail.is_root()),
                    });
            }
        }
        for name in rules
            .required
            .iter()
            .filter(|name| member(members, name).is_none())
        {
            self.report.problem(Trail::Key(&trail, name), || {
                words::missing(nodes, rules, name)
            });
        }
        for group in rules.groups.iter().filter(|group| !group.holds(members)) {
            self.report
                .problem_at(|| group.names.join(", "), || words::group(group, members));
        }
        for flat in &rules.flat_enums {
            let Json::Object(members) = value else { return };
            let Some(id) = flat.tag.pick(members) else {
                continue;
            };
            let (variant, settings) = (&nodes[id], self.settings);
            members.retain(|(key, value)| {
                if value.is_null() || !flat.is_foreign(variant, key) {
                    return true;
                }
                let here = Trail::Key(&trail, key);
                if settings.repair && settings.drop_blanks && is_blank(value) {
                    self.record(here, RepairKind::Placeholder);
                    return false;
                }
                let when = variant.object.as_ref().map_or("", |rules| &rules.when);
                self.report
                    .problem(here, || format!("is not used{when}. Omit it."));
                true
            });
            self.mend(id, value, trail);
        }
    }

    fn respell_keys(
        &mut self,
        rules: &'a ObjectRules,
        members: &mut Members<'a>,
        trail: Trail<'_>,
    ) {
        if rules.others != Others::Closed {
            return refuse_respellings(rules, members, trail, self.report);
        }
        let mut present = rules.given(members);
        for (key, _) in members {
            // A second spelling of the same key stays as it is, and is refused.
            if let Some(declared) = rules
                .respelling(key)
                .filter(|declared| present.insert(declared))
            {
                *key = declared.into();
                self.record(Trail::Key(&trail, key), RepairKind::KeySpelling);
            }
        }
    }

    fn drop_placeholders(
        &mut self,
        rules: &ObjectRules,
        members: &mut Members<'a>,
        trail: Trail<'_>,
    ) {
        members.retain(|(key, value)| {
            let placeholder = value.is_null() || (self.settings.drop_blanks && is_blank(value));
            let dropped = placeholder
                && !rules.required.iter().any(|name| name == key)
                && rules.property(key).is_some_and(|id| {
                    let node = &self.judge.nodes[id];
                    // Beside a declared "NULL", "null" has two readings.
                    let names_choice = (node.choices.as_ref().zip(value.as_str()))
                        .is_some_and(|(choices, text)| choices.strings.find_folded(text).is_some());
                    !node.exact && !names_choice && !self.judge.is_valid(id, value)
                });
            if dropped {
                self.record(Trail::Key(&trail, key), RepairKind::Placeholder);
            }
            !dropped
        });
    }
}
