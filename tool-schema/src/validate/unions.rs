//! Finds the branch of a union that an invalid value was meant for.

use super::messages;
use super::names::fold;
use super::node::{Additional, Id, Tag, Types, Union, object_rules};
use super::repair::Repairer;
use crate::json::{Json, Members, PathRef, member, show};
use crate::text::list;

impl<'a> Repairer<'_, 'a> {
    pub(super) fn repair_union(
        &mut self,
        union: &'a Union,
        value: &mut Json<'a>,
        path: PathRef<'_>,
    ) {
        if let (Some(tag), Json::Object(members)) = (&union.tag, &*value) {
            if let Some(id) = self.read_tag(tag, members, path) {
                self.repair_value(id, value, path);
            }
            return;
        }
        let mut possible: Vec<Id> = union
            .branches
            .iter()
            .copied()
            .filter(|id| self.is_possible(*id, value))
            .collect();
        if let ([only], true) = (possible.as_slice(), value.is_container()) {
            return self.repair_value(*only, value, path);
        }
        if self.validator.matches_union(union, value) {
            return;
        }
        if union.only_one
            && possible
                .iter()
                .any(|id| self.validator.is_valid(*id, value))
        {
            return self.report.problem(path, || {
                format!(
                    "{} fits more than one of the allowed forms, and must fit exactly one.",
                    show(value)
                )
            });
        }
        if let Json::Object(_) = value {
            possible.retain(|id| self.may_take_object(*id, value));
            if let [only] = possible[..] {
                return self.repair_value(only, value, path);
            }
        }
        // Where a number is allowed, one that is out of range was not meant as a string.
        let types = |id: &Id| self.validator.nodes[*id].possible_types;
        if matches!(value, Json::Number(_))
            && possible
                .iter()
                .any(|id| types(id).intersects(Types::NUMBER))
        {
            possible.retain(|id| types(id).intersects(Types::NUMBER | Types::ARRAY));
        }
        let mut candidates: Vec<(Json<'a>, _)> = Vec::new();
        for id in &possible {
            if self.settings.repair
                && let Some(candidate) = self.try_repair(value, |repairer, copy| {
                    repairer.repair_value(*id, copy, path)
                })
                && candidates.iter().all(|(other, _)| *other != candidate.0)
            {
                candidates.push(candidate);
            }
        }
        match (
            candidates.pop(),
            candidates.is_empty(),
            self.closest(union, value),
        ) {
            (Some((candidate, report)), true, _) => {
                *value = candidate;
                self.report.repairs.extend(report.repairs);
            }
            // Inside `try_repair`, a second walk for the messages would double the work at each level.
            (None, _, Some(id)) if !self.report.is_quiet() => self.repair_value(id, value, path),
            _ => {
                let nodes = self.validator.nodes;
                self.report
                    .problem(path, || messages::no_branch(nodes, union, value));
            }
        }
    }

    /// The branch that the tag names, under any spelling. The branch itself repairs or refuses that.
    fn read_tag(&mut self, tag: &Tag, members: &Members<'a>, path: PathRef<'_>) -> Option<Id> {
        let respelt = || {
            let key = fold(&tag.key);
            members
                .iter()
                .find(|(sent, _)| fold(sent) == key)
                .map(|(_, value)| value)
        };
        let sent = member(members, &tag.key).or_else(respelt);
        let name = sent.and_then(Json::as_str);
        let index = name.and_then(|name| {
            tag.values
                .find(name)
                .or_else(|| tag.values.find_folded(name))
        });
        if index.is_none() {
            self.report.problem(PathRef::Key(&path, &tag.key), || {
                let values = list(tag.values.iter());
                match sent {
                    Some(sent) => format!(
                        "{} is not one of {values}.{}",
                        show(sent),
                        messages::suggestion(sent, tag.values.iter())
                    ),
                    None => format!("is required. Give one of {values}."),
                }
            });
        }
        index.map(|index| tag.nodes[index])
    }

    /// False where no repair could make `value` fit, which saves copying it to try one.
    fn is_possible(&mut self, id: Id, value: &Json<'a>) -> bool {
        let possible_types = self.validator.nodes[id].possible_types;
        match value {
            Json::Array(_) => possible_types.intersects(Types::ARRAY),
            Json::Object(_) if possible_types.intersects(Types::ARRAY) => true,
            Json::Object(members) => {
                let closed = object_rules(self.validator.nodes, id)
                    .filter(|rules| rules.additional == Additional::Closed);
                self.validator.spend(members.len());
                possible_types.intersects(Types::OBJECT)
                    && closed.is_none_or(|_| self.shared_keys(id, members) == members.len())
            }
            _ => true,
        }
    }

    /// A branch that is no object takes one only as a list's single item, as it stands.
    fn may_take_object(&mut self, id: Id, value: &mut Json<'a>) -> bool {
        if self.validator.nodes[id]
            .possible_types
            .intersects(Types::OBJECT)
        {
            return true;
        }
        let list = Json::Array(vec![std::mem::take(value)]);
        let valid = self.settings.repair && self.validator.is_valid(id, &list);
        if let Json::Array(mut items) = list {
            *value = items.swap_remove(0);
        }
        valid
    }

    fn shared_keys(&self, id: Id, members: &Members<'a>) -> usize {
        object_rules(self.validator.nodes, id).map_or(0, |rules| {
            members
                .iter()
                .filter(|(key, _)| rules.declares(key) || rules.intended_key(key).is_some())
                .count()
        })
    }

    /// The one branch whose problems are worth listing, if one stands out.
    fn closest(&self, union: &Union, value: &Json<'a>) -> Option<Id> {
        let nodes = self.validator.nodes;
        let meaningful: Vec<Id> = union
            .branches
            .iter()
            .copied()
            .filter(|id| nodes[*id].possible_types != Types::NULL)
            .collect();
        if let ([only], true) = (meaningful.as_slice(), value.is_container()) {
            return Some(*only);
        }
        let typed = meaningful
            .into_iter()
            .filter(|id| nodes[*id].possible_types.intersects(Types::of(value)));
        let mut scored: Vec<_> = match value {
            Json::Object(members) => typed
                .map(|id| (self.shared_keys(id, members), id))
                .collect(),
            // A wrong name is better answered with every form than with the names alone.
            _ => typed
                .filter(|id| nodes[*id].choices.is_none())
                .map(|id| (0, id))
                .collect(),
        };
        scored.sort_unstable();
        match scored[..] {
            [(_, id)] => Some(id),
            [.., (second, _), (best, id)] if best > second => Some(id),
            _ => None,
        }
    }
}
