//! Further passes over arguments that have been validated: every default, and one canonical form.

use std::borrow::Cow;

use super::compiled::CompiledSchema;
use super::defaults::fill;
use super::node::{Id, Node, ROOT, Union};
use super::walk::walk;
use crate::formats::canonical;
use crate::json::{Json, PathRef, to_canonical_text};

impl CompiledSchema {
    /// Calls `visit` on each part of arguments that [`run`](Self::run) has seen, with each node that it
    /// fits. Inner parts come first.
    pub(super) fn visit<'a>(
        &'a self,
        arguments: &mut Json<'a>,
        visit: &mut dyn FnMut(&'a Node, &mut Json<'a>, PathRef<'_>),
    ) {
        // `run` has already walked them within the budget.
        let mut validator = self.validator(usize::MAX);
        walk(
            &mut validator,
            ROOT,
            arguments,
            PathRef::Root,
            1,
            &mut |node, value, path| visit(node, value, path),
        );
    }

    pub(super) fn format_of(&self, id: Id) -> Option<&str> {
        self.nodes[id].format.as_deref()
    }

    /// Whether `value` fits more than one branch of `union`.
    pub(super) fn fits_several(&self, union: &Union, value: &Json<'_>) -> bool {
        let mut validator = self.validator(value.weight());
        let fitting = union
            .branches
            .iter()
            .filter(|id| validator.is_valid(**id, value));
        fitting.take(2).count() == 2
    }

    /// The arguments with each default that their types give, if `wanted` takes its name.
    pub(super) fn with_own_defaults<'a>(
        &'a self,
        arguments: &Json<'a>,
        wanted: impl Fn(&str) -> bool,
    ) -> Json<'a> {
        let mut filled = arguments.clone();
        self.visit(&mut filled, &mut |node, value, _| {
            if let (Json::Object(members), Some(rules)) = (value, &node.object) {
                fill(
                    members,
                    rules.own_defaults.iter().filter(|(name, _)| wanted(name)),
                );
            }
        });
        filled
    }

    /// The arguments as hooks and approvers see them, with every declared default.
    pub fn with_defaults<'a>(&'a self, arguments: &Json<'a>) -> Json<'a> {
        self.with_own_defaults(arguments, |_| true)
    }

    /// Gives one form to arguments that mean the same to their Rust types: no null in place of an
    /// omission, sets in order, and one spelling of a UUID.
    pub(super) fn canonicalize<'a>(&'a self, arguments: &mut Json<'a>) {
        self.visit(
            arguments,
            &mut |node, value, _| match (value, &node.object) {
                (Json::Object(members), Some(rules)) => {
                    let is_omission = |key: &str| {
                        rules
                            .property(key)
                            .is_some_and(|id| self.nodes[id].null_is_omission)
                    };
                    members.retain(|(key, value)| !(value.is_null() && is_omission(key)));
                    if rules.key_format == Some("uuid") {
                        members.iter_mut().for_each(|(key, _)| respell_uuid(key));
                    }
                }
                (Json::Array(items), _)
                    if node.array.as_ref().is_some_and(|rules| rules.unique) =>
                {
                    items.sort_by_cached_key(to_canonical_text);
                }
                (Json::String(text), _) if node.format.as_deref() == Some("uuid") => {
                    respell_uuid(text)
                }
                _ => {}
            },
        );
    }
}

fn respell_uuid(text: &mut Cow<'_, str>) {
    if let Some(plain) = canonical("uuid", text) {
        *text = plain.into();
    }
}
