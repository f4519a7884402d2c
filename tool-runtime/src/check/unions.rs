//! Finds the branch of a union that an invalid value was meant for.

use super::link::object_rules;
use super::mend::Mender;
use super::names::fold;
use super::node::{Id, Others, Tag, Types, Union};
use super::words;
use crate::json::{Json, Members, Trail, member};
use crate::text::{list, show};

impl<'a> Mender<'_, 'a> {
    pub(super) fn mend_union(&mut self, union: &'a Union, value: &mut Json<'a>, trail: Trail<'_>) {
        if let (Some(tag), Json::Object(members)) = (&union.tag, &*value) {
            if let Some(id) = self.read_tag(tag, members, trail) {
                self.mend(id, value, trail);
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
            return self.mend(*only, value, trail);
        }
        if self.judge.fits(union, value) {
            return;
        }
        if union.only_one && possible.iter().any(|id| self.judge.is_valid(*id, value)) {
            return self.report.problem(trail, || {
                format!(
                    "{} fits more than one of the allowed forms, and must fit exactly one.",
                    show(value)
                )
            });
        }
        if let Json::Object(_) = value {
            possible.retain(|id| self.may_take_object(*id, value));
            if let [only] = possible[..] {
                return self.mend(only, value, trail);
            }
        }
        let mut readings: Vec<(Json<'a>, _)> = Vec::new();
        for id in &possible {
            if self.settings.repair
                && let Some(reading) =
                    self.trial(value, |mender, copy| mender.mend(*id, copy, trail))
                && readings.iter().all(|(other, _)| *other != reading.0)
            {
                readings.push(reading);
            }
        }
        match (
            readings.pop(),
            readings.is_empty(),
            self.closest(union, value),
        ) {
            (Some((reading, report)), true, _) => {
                *value = reading;
                self.report.repairs.extend(report.repairs);
            }
            // Within a trial, going over the branch again for its words would double at each level.
            (None, _, Some(id)) if !self.report.is_quiet() => self.mend(id, value, trail),
            _ => {
                let nodes = self.judge.nodes;
                self.report
                    .problem(trail, || words::no_branch(nodes, union, value));
            }
        }
    }

    /// The branch that the tag names, under any spelling. The branch itself repairs or refuses that.
    fn read_tag(&mut self, tag: &Tag, members: &Members<'a>, trail: Trail<'_>) -> Option<Id> {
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
            self.report.problem(Trail::Key(&trail, &tag.key), || {
                let values = list(tag.values.iter());
                match sent {
                    Some(sent) => format!(
                        "{} is not one of {values}.{}",
                        show(sent),
                        words::suggestion(sent, tag.values.iter())
                    ),
                    None => format!("is required. Give one of {values}."),
                }
            });
        }
        index.map(|index| tag.nodes[index])
    }

    /// False where no repair could make `value` fit, which saves copying it for a trial.
    fn is_possible(&mut self, id: Id, value: &Json<'a>) -> bool {
        let reach = self.judge.nodes[id].reach;
        match value {
            Json::Array(_) => reach.meets(Types::ARRAY),
            Json::Object(_) if reach.meets(Types::ARRAY) => true,
            Json::Object(members) => {
                let closed = object_rules(self.judge.nodes, id)
                    .filter(|rules| rules.others == Others::Closed);
                self.judge.spend(members.len());
                reach.meets(Types::OBJECT)
                    && closed.is_none_or(|_| self.shared_keys(id, members) == members.len())
            }
            _ => true,
        }
    }

    /// A branch that is no object takes one only as a list's single item, as it stands.
    fn may_take_object(&mut self, id: Id, value: &mut Json<'a>) -> bool {
        if self.judge.nodes[id].reach.meets(Types::OBJECT) {
            return true;
        }
        let list = Json::Array(vec![std::mem::take(value)]);
        let valid = self.settings.repair && self.judge.is_valid(id, &list);
        if let Json::Array(mut items) = list {
            *value = items.swap_remove(0);
        }
        valid
    }

    fn shared_keys(&self, id: Id, members: &Members<'a>) -> usize {
        object_rules(self.judge.nodes, id).map_or(0, |rules| {
            members
                .iter()
                .filter(|(key, _)| rules.knows(key) || rules.respelling(key).is_some())
                .count()
        })
    }

    /// The one branch whose problems are worth listing, if one stands out.
    fn closest(&self, union: &Union, value: &Json<'a>) -> Option<Id> {
        let nodes = self.judge.nodes;
        let meaningful: Vec<Id> = union
            .branches
            .iter()
            .copied()
            .filter(|id| nodes[*id].reach != Types::NULL)
            .collect();
        if let ([only], true) = (meaningful.as_slice(), value.is_container()) {
            return Some(*only);
        }
        let typed = meaningful
            .into_iter()
            .filter(|id| nodes[*id].reach.meets(Types::of(value)));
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
