//! Repairs and explains the rules on which keys an object has: `propertyNames` and dependencies.

use std::collections::HashSet;

use super::messages;
use super::node::{Id, ObjectRules};
use super::repair::Repairer;
use super::report::{Fix, Report};
use super::settings::Settings;
use crate::json::{Json, Members, PathRef};

impl<'a> Repairer<'_, 'a> {
    /// Respells each key that does not fit the node `id` but names one of its choices, and refuses the rest.
    pub(super) fn repair_property_names(
        &mut self,
        id: Id,
        members: &mut Members<'a>,
        path: PathRef<'_>,
    ) {
        let mut taken: HashSet<_> = members.iter().map(|(key, _)| key.clone()).collect();
        for (key, _) in members {
            let sent = Json::String(key.clone());
            if self.report.is_full() || self.validator.is_valid(id, &sent) {
                continue;
            }
            let repaired = self.try_repair(&sent, |repairer, copy| {
                repairer.repair_value(id, copy, path)
            });
            match repaired {
                Some((Json::String(respelt), _)) if taken.insert(respelt.clone()) => {
                    *key = respelt;
                    self.record(PathRef::Key(&path, key), Fix::KeySpelling);
                }
                _ => self.refuse_key(id, sent, PathRef::Key(&path, key)),
            }
        }
    }

    fn refuse_key(&mut self, id: Id, mut key: Json<'a>, path: PathRef<'_>) {
        self.report.problem(path, || {
            let mut reasons = Report::default();
            Repairer::new(self.validator, Settings::STRICT, &mut reasons).repair_value(
                id,
                &mut key,
                PathRef::Root,
            );
            let reason = reasons.summary().unwrap_or_default();
            format!("is not an allowed key. Rename it or omit it: {reason}")
        });
    }

    pub(super) fn repair_dependencies(
        &mut self,
        rules: &ObjectRules,
        value: &mut Json<'a>,
        path: PathRef<'_>,
    ) {
        let nodes = self.validator.nodes;
        for dependency in &rules.dependencies {
            let Json::Object(members) = &*value else {
                return;
            };
            let is_given = |key: &str| rules.is_given(nodes, members, key);
            if !is_given(&dependency.key) {
                continue;
            }
            for name in dependency.required.iter().filter(|name| !is_given(name)) {
                self.report.problem(PathRef::Key(&path, name), || {
                    messages::missing_dependent(nodes, rules, name, &dependency.key)
                });
            }
            if let Some(id) = dependency.schema {
                self.repair_value(id, value, path);
            }
        }
    }
}
