//! Decides only whether a value is valid, which is all the work that a valid call needs.

use std::ops::ControlFlow::Break;

use super::node::{Additional, Id, Node, ObjectRules, Shortcut, Types, Union};
use super::shortcut;
use super::violation::{string_cost, violations};
use crate::json::{Json, Members, Number, member};

/// How many nodes may be open at once. References and unions add several to each level of a value,
/// so the limit on nesting alone does not protect the stack.
const MAX_OPEN: usize = 700;

/// Validates values against one schema, within one budget for the whole call. Nested unions can ask for
/// work that doubles at each level; the budget keeps it linear in the input.
pub(super) struct Validator<'c> {
    pub(super) nodes: &'c [Node],
    budget: usize,
    open: usize,
    /// Whether a number was seen that `finalize` may have to rewrite.
    pub(super) saw_non_i64: bool,
}

impl<'c> Validator<'c> {
    pub(super) fn new(nodes: &'c [Node], budget: usize) -> Self {
        Self {
            nodes,
            budget,
            open: 0,
            saw_non_i64: false,
        }
    }

    /// Once this is true, the validator's answers mean nothing.
    pub(super) fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    /// Takes `steps` from the budget, and says whether work may go on.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.budget = self.budget.saturating_sub(steps);
        !self.is_exhausted()
    }

    /// As [`spend`](Self::spend), on going into a node. If true, [`leave`](Self::leave) must follow.
    pub(super) fn enter(&mut self, steps: usize) -> bool {
        let entered = self.spend(if self.open < MAX_OPEN {
            steps
        } else {
            usize::MAX
        });
        self.open += usize::from(entered);
        entered
    }

    pub(super) fn leave(&mut self) {
        self.open -= 1;
    }

    #[inline(always)]
    pub(super) fn is_valid(&mut self, id: Id, value: &Json<'_>) -> bool {
        let node = &self.nodes[id];
        match shortcut::verdict(node, value) {
            Some((valid, steps)) => self.spend(steps) && valid,
            None => self.check_node(node, value),
        }
    }

    fn check_node(&mut self, node: &Node, value: &Json<'_>) -> bool {
        if let (Shortcut::Members, Json::Object(members), Some(rules)) =
            (node.shortcut, value, &node.object)
        {
            if !self.enter(members_cost(members)) {
                return false;
            }
            let valid = self.is_valid_object(rules, members, value);
            self.leave();
            return valid;
        }
        self.check_node_in_full(node, value)
    }

    #[inline(never)]
    fn check_node_in_full(&mut self, node: &Node, value: &Json<'_>) -> bool {
        if node.takes_null && value.is_null() {
            return true;
        }
        if !node.possible_types.intersects(Types::of(value)) {
            self.spend(1);
            return false;
        }
        if let Json::Number(number) = value {
            self.saw_non_i64 |=
                !matches!(number, Number::Int(integer) if i64::try_from(*integer).is_ok());
        }
        if !self.enter(cost(node, value)) {
            return false;
        }
        let valid = violations(node, value, &mut |_| Break(())).is_continue()
            && self.has_valid_contents(node, value)
            && node.all_of.iter().all(|id| self.is_valid(*id, value))
            && node
                .unions
                .iter()
                .all(|union| self.matches_union(union, value))
            && node.not.is_none_or(|id| !self.is_valid(id, value));
        self.leave();
        valid
    }

    fn has_valid_contents(&mut self, node: &Node, value: &Json<'_>) -> bool {
        match (value, &node.array, &node.object) {
            (Json::Array(items), Some(rules), _) => {
                let mut items = items.iter().enumerate();
                items
                    .all(|(index, item)| rules.item(index).is_none_or(|id| self.is_valid(id, item)))
            }
            (Json::Object(members), _, Some(rules)) => self.is_valid_object(rules, members, value),
            _ => true,
        }
    }

    fn is_valid_object(
        &mut self,
        rules: &ObjectRules,
        members: &Members<'_>,
        whole: &Json<'_>,
    ) -> bool {
        if !rules
            .required
            .iter()
            .all(|name| member(members, name).is_some())
        {
            return false;
        }
        // Whatever is shallow goes first, so that a wrong branch of a union fails before it recurses.
        let mut deep = false;
        for (key, value) in members {
            let valid = if value.is_container() {
                deep = true;
                rules.additional != Additional::Closed || rules.declares(key)
            } else if rules.patterns.is_empty()
                && let Some(id) = rules.property(key)
            {
                self.is_valid(id, value)
            } else {
                rules.for_key(key, |id| self.is_valid(id, value))
            };
            if !valid {
                return false;
            }
        }
        let mut containers = members.iter().filter(|(_, value)| value.is_container());
        (!deep || containers.all(|(key, value)| rules.for_key(key, |id| self.is_valid(id, value))))
            && rules.groups.iter().all(|group| group.holds(members))
            && (rules.key.is_none() && rules.dependencies.is_empty()
                || self.meets_key_rules(rules, members, whole))
            && rules.flattened_enums.iter().all(|flat| {
                flat.tag.variant(members).is_some_and(|id| {
                    let variant = &self.nodes[id];
                    members.iter().all(|(key, value)| {
                        value.is_null() || !flat.belongs_to_another(variant, key)
                    }) && self.is_valid(id, whole)
                })
            })
    }

    /// Whether `propertyNames` and the dependencies hold. Few schemas have either.
    #[cold]
    fn meets_key_rules(
        &mut self,
        rules: &ObjectRules,
        members: &Members<'_>,
        whole: &Json<'_>,
    ) -> bool {
        let nodes = self.nodes;
        let is_given = |key: &String| rules.is_given(nodes, members, key);
        let mut keys = members.iter().map(|(key, _)| Json::String((&**key).into()));
        rules
            .key
            .is_none_or(|id| keys.all(|key| self.is_valid(id, &key)))
            && rules.dependencies.iter().all(|dependency| {
                !is_given(&dependency.key)
                    || (dependency.required.iter().all(is_given)
                        && dependency.schema.is_none_or(|id| self.is_valid(id, whole)))
            })
    }

    pub(super) fn matches_union(&mut self, union: &Union, value: &Json<'_>) -> bool {
        if let (Some(tag), Json::Object(members)) = (&union.tag, value) {
            return tag
                .variant(members)
                .is_some_and(|id| self.is_valid(id, value));
        }
        let mut fitting = union
            .branches
            .iter()
            .filter(|id| self.is_valid(**id, value));
        fitting.next().is_some() && (!union.only_one || fitting.next().is_none())
    }
}

/// The steps that a node's own rules take on a value.
pub(super) fn cost(node: &Node, value: &Json<'_>) -> usize {
    match value {
        Json::String(text) => string_cost(text),
        _ if node.choices.is_some() || node.array.as_ref().is_some_and(|rules| rules.unique) => {
            value.weight()
        }
        Json::Array(items) => 1 + items.len(),
        Json::Object(members) => members_cost(members),
        _ => 1,
    }
}

fn members_cost(members: &Members<'_>) -> usize {
    members
        .iter()
        .fold(1, |steps, (key, _)| steps + string_cost(key))
}
