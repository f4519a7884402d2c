//! Compares the hints by which a host decides what to run without approval, retry or offer.

use std::collections::BTreeSet;

use tool_runtime::{Declaration, Effect};
use tool_schema::meta;

use super::change::{Changes, Impact, breaking_if};
use crate::render::effect;

pub(super) const ANNOTATIONS: [&str; 4] = [
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];
pub(super) const META: [&str; 3] = [meta::CONFIRM, meta::ONCE, meta::TAGS];

pub(super) fn compare(old: &Declaration, new: &Declaration, changes: &mut Changes) {
    let when = |was: bool| if was { "no longer" } else { "now" };
    if old.effect() != new.effect() {
        let worse = old.is_read_only() || new.effect() == Effect::Destructive;
        changes.push((
            breaking_if(worse),
            format!("it was {}, and is now {}", effect(old), effect(new)),
        ));
    }
    for (was, is, promise) in [
        (old.is_idempotent(), new.is_idempotent(), "safe to repeat"),
        (
            old.is_closed_world(),
            new.is_closed_world(),
            "confined to the application",
        ),
    ] {
        if was != is {
            let when = when(was);
            changes.push((breaking_if(was), format!("it is {when} {promise}")));
        }
    }
    // Adding approval stops unattended callers, and removing it takes a guard away.
    if old.needs_confirmation() != new.needs_confirmation() {
        let when = when(old.needs_confirmation());
        changes.push((
            Impact::Breaking,
            format!("it {when} waits for a person's approval"),
        ));
    }
    if old.once() != new.once() {
        let window = |tool: &Declaration| {
            tool.once()
                .map_or("none".to_owned(), |window| format!("{window:?}"))
        };
        let message = format!(
            "the time in which equal calls run once went from {} to {}",
            window(old),
            window(new)
        );
        changes.push((breaking_if(new.once() < old.once()), message));
    }
    let (before, after): (BTreeSet<_>, BTreeSet<_>) = (old.tags().collect(), new.tags().collect());
    for tag in before.difference(&after) {
        changes.push((
            Impact::Breaking,
            format!("the tag `{tag}` was removed, so views by that tag lose the tool"),
        ));
    }
    for tag in after.difference(&before) {
        changes.push((Impact::Compatible, format!("the tag `{tag}` was added")));
    }
}
