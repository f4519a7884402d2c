//! Walks an invalid value, repairs each mistake that can mean only one thing, and reports the rest. Each
//! step acts only where a rule is broken, so a valid part is never changed.

use std::ops::ControlFlow::Continue;

use super::defaults::refuse_misspelt_keys;
use super::messages;
use super::node::{Additional, ArrayRules, Id, Node, ObjectRules, Types};
use super::placeholder::{is_blank, is_null_word, is_placeholder, names_choice};
use super::report::{Fix, Report};
use super::settings::Settings;
use super::validator::{Validator, cost};
use super::violation::violations;
use crate::json::{Json, Members, PathRef, member, show};

/// The bytes of a repair's path that cost no budget.
const FREE_PATH: usize = 64;

pub(super) struct Repairer<'m, 'a> {
    pub(super) validator: &'m mut Validator<'a>,
    pub(super) settings: Settings,
    pub(super) report: &'m mut Report,
    /// Whether the walk is inside an `exact` parameter.
    exact: bool,
}

impl<'m, 'a> Repairer<'m, 'a> {
    pub(super) fn new(
        validator: &'m mut Validator<'a>,
        settings: Settings,
        report: &'m mut Report,
    ) -> Self {
        Self {
            validator,
            settings,
            report,
            exact: false,
        }
    }

    pub(super) fn repair_value(&mut self, id: Id, value: &mut Json<'a>, path: PathRef<'_>) {
        let node = &self.validator.nodes[id];
        if (node.takes_null && value.is_null())
            || self.report.is_full()
            || !self.validator.enter(cost(node, value))
        {
            return;
        }
        let outer = (self.settings.repair, self.exact);
        self.exact |= node.exact;
        self.settings.repair &= !node.exact;
        self.repair_node(id, node, value, path);
        (self.settings.repair, self.exact) = outer;
        self.validator.leave();
    }

    /// Lists a repair. Its path costs budget, or many repairs deep down could fill the memory.
    pub(super) fn record(&mut self, path: PathRef<'_>, kind: Fix) {
        if !self.validator.is_exhausted() {
            self.report.repair(path, kind);
            let length = self.report.repairs.last().map_or(0, |(path, _)| path.len());
            self.validator.spend(length.saturating_sub(FREE_PATH));
        }
    }

    fn repair_node(&mut self, id: Id, node: &'a Node, value: &mut Json<'a>, path: PathRef<'_>) {
        let before = self.report.found();
        if self.settings.repair {
            self.coerce(id, value, path);
        }
        if node.types.intersects(Types::of(value)) {
            match (&mut *value, &node.array, &node.object) {
                (Json::Array(_), Some(rules), _) => self.repair_array(id, rules, value, path),
                (Json::Object(_), _, Some(rules)) => self.repair_object(rules, value, path),
                _ => {}
            }
        }
        // The node's own rules come last, because repairing a list can change its length or make two
        // items equal.
        let nodes = self.validator.nodes;
        let _ = violations(node, value, &mut |violation| {
            self.report.problem(path, || {
                messages::violation(nodes, id, violation, value, self.exact)
            });
            Continue(())
        });
        if !node.types.intersects(Types::of(value)) {
            return;
        }
        for id in &node.all_of {
            self.repair_value(*id, value, path);
        }
        for union in &node.unions {
            self.repair_union(union, value, path);
        }
        if self.report.found() == before
            && node
                .not
                .is_some_and(|id| self.validator.is_valid(id, value))
        {
            self.report.problem(path, || {
                format!("{} is ruled out here. Give another value.", show(value))
            });
        }
    }

    /// Repairs a copy without reporting. Gives `None` if it stays invalid.
    pub(super) fn try_repair(
        &mut self,
        value: &Json<'a>,
        attempt: impl FnOnce(&mut Repairer<'_, 'a>, &mut Json<'a>),
    ) -> Option<(Json<'a>, Report)> {
        if !self.validator.spend(value.weight()) {
            return None;
        }
        let (mut copy, mut report) = (value.clone(), Report::quiet());
        attempt(
            &mut Repairer::new(self.validator, self.settings, &mut report),
            &mut copy,
        );
        report.is_ok().then_some((copy, report))
    }

    fn repair_array(
        &mut self,
        id: Id,
        rules: &ArrayRules,
        value: &mut Json<'a>,
        path: PathRef<'_>,
    ) {
        // For a list of lists, `[1, 2]` may be one item, or two that each lack their brackets.
        let nested = rules.item(0).is_some_and(|item| {
            self.validator.nodes[item]
                .possible_types
                .intersects(Types::ARRAY)
        });
        let may_wrap = self.settings.repair && nested;
        if may_wrap && self.validator.is_valid(id, value) {
            return;
        }
        if may_wrap && let Some(wrapped) = self.as_single_item(id, value) {
            let by_item = self.try_repair(value, |repairer, copy| {
                repairer.repair_items(rules, copy, path)
            });
            if by_item.is_none_or(|(mended, _)| mended == wrapped) {
                *value = wrapped;
                self.record(path, Fix::SingleItem);
            } else {
                self.report.problem(path, || {
                    format!(
                        "{} is not a list of lists. Put each item in brackets.",
                        show(value)
                    )
                });
            }
            return;
        }
        self.repair_items(rules, value, path);
    }

    fn repair_items(&mut self, rules: &ArrayRules, value: &mut Json<'a>, path: PathRef<'_>) {
        let Json::Array(items) = value else { return };
        for (index, item) in items.iter_mut().enumerate() {
            if let Some(id) = rules.item(index) {
                self.repair_value(id, item, PathRef::Index(&path, index));
            }
        }
    }

    fn repair_object(&mut self, rules: &'a ObjectRules, value: &mut Json<'a>, path: PathRef<'_>) {
        let Json::Object(members) = value else { return };
        let nodes = self.validator.nodes;
        if self.settings.repair {
            self.repair_keys(rules, members, path);
            self.drop_placeholders(rules, members, path);
        }
        if let Some(id) = rules.key {
            self.repair_property_names(id, members, path);
        }
        let has_unknown = members.iter().any(|(key, _)| !rules.declares(key));
        let given = has_unknown.then(|| rules.given(members));
        for (key, value) in members.iter_mut() {
            let here = PathRef::Key(&path, key);
            // A blank is refused here, or it would be wrapped in a list and pass for an item.
            if let Some(id) = rules.property(key).filter(|id| {
                is_placeholder(nodes, *id, value) && !rules.required.iter().any(|name| name == key)
            }) && !self.validator.is_valid(id, value)
            {
                let expected = || messages::expected(nodes, id);
                self.report.problem(here, || {
                    format!(
                        "{} is not {}. If you have no value, omit it.",
                        show(value),
                        expected()
                    )
                });
                continue;
            }
            let allowed = rules.for_key(key, |id| {
                self.repair_value(id, value, here);
                true
            });
            if !allowed {
                self.report
                    .problem(here, || match (rules.intended_key(key), &given) {
                        (Some(declared), Some(given)) if given.contains(declared) => {
                            format!("repeats \"{declared}\". Give it once, spelt that way.")
                        }
                        _ => messages::unknown_key(rules, key, path.is_root()),
                    });
            }
        }
        for name in rules
            .required
            .iter()
            .filter(|name| member(members, name).is_none())
        {
            self.report.problem(PathRef::Key(&path, name), || {
                messages::missing(nodes, rules, name)
            });
        }
        for group in rules.groups.iter().filter(|group| !group.holds(members)) {
            self.report.problem_at(
                || group.names.join(", "),
                || messages::group(group, members),
            );
        }
        self.repair_dependencies(rules, value, path);
        for flat in &rules.flattened_enums {
            let Json::Object(members) = value else { return };
            let Some(id) = flat.tag.variant(members) else {
                continue;
            };
            let (variant, settings) = (&nodes[id], self.settings);
            members.retain(|(key, value)| {
                if value.is_null() || !flat.belongs_to_another(variant, key) {
                    return true;
                }
                let here = PathRef::Key(&path, key);
                if settings.repair
                    && settings.drop_blanks
                    && (is_blank(value) || is_null_word(value))
                {
                    self.record(here, Fix::Placeholder);
                    return false;
                }
                let when = variant.object.as_ref().map_or("", |rules| &rules.when);
                self.report
                    .problem(here, || format!("is not used{when}. Omit it."));
                true
            });
            self.repair_value(id, value, path);
        }
    }

    fn repair_keys(
        &mut self,
        rules: &'a ObjectRules,
        members: &mut Members<'a>,
        path: PathRef<'_>,
    ) {
        if rules.additional != Additional::Closed {
            return refuse_misspelt_keys(rules, members, path, self.report);
        }
        let mut present = rules.given(members);
        for (key, _) in members {
            // A second spelling of the same key stays as it is, and is refused.
            if let Some(declared) = rules
                .intended_key(key)
                .filter(|declared| present.insert(declared))
            {
                let fix = rules.aliased(key).map_or(Fix::KeySpelling, |_| Fix::Alias);
                *key = declared.into();
                self.record(PathRef::Key(&path, key), fix);
            }
        }
    }

    fn drop_placeholders(
        &mut self,
        rules: &ObjectRules,
        members: &mut Members<'a>,
        path: PathRef<'_>,
    ) {
        members.retain(|(key, value)| {
            let placeholder = value.is_null()
                || (self.settings.drop_blanks && (is_blank(value) || is_null_word(value)));
            let dropped = placeholder
                && !rules.required.iter().any(|name| name == key)
                && rules.property(key).is_some_and(|id| {
                    let nodes = self.validator.nodes;
                    // "null" may mean the enum value "NULL", so do not drop it.
                    !nodes[id].exact
                        && !names_choice(nodes, id, value)
                        && !self.validator.is_valid(id, value)
                });
            if dropped {
                self.record(PathRef::Key(&path, key), Fix::Placeholder);
            }
            !dropped
        });
    }
}
